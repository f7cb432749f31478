// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cmath>
#include <ctime>
#include <optional>
#include <stdexcept>

#include "peer.hpp"

namespace talus::bench {
namespace {

/// Each is both an object layer and a tree of the broad phase, so rocks never even look for one another.
constexpr JPH::uint8 ground_layer = 0;
constexpr JPH::uint8 rock_layer = 1;

/// So many rocks share the fixed cost of a step.
constexpr JPH::uint rocks_at_once = 64;

class Trees final : public JPH::BroadPhaseLayerInterface {
 public:
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
  }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
  const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer /*layer*/) const override { return "layer"; }
#endif
};

class OtherTreeOnly final : public JPH::ObjectVsBroadPhaseLayerFilter {
 public:
  bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
    return layer != tree.GetValue();
  }
};

class EveryTree final : public JPH::ObjectVsBroadPhaseLayerFilter {};

void register_jolt() {
  [[maybe_unused]] static const bool is_done = [] {
    JPH::RegisterDefaultAllocator();
    static JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
    return true;
  }();
}

JPH::Vec3 vector_of(const Point& point) {
  return {static_cast<float>(point[0]), static_cast<float>(point[1]), static_cast<float>(point[2])};
}

Pose pose_of(const JPH::Body& body) {
  const JPH::RVec3 at = body.GetPosition();
  const JPH::Quat q = body.GetRotation();
  return {{at.GetX(), at.GetY(), at.GetZ()}, {q.GetW(), q.GetX(), q.GetY(), q.GetZ()}};
}

JPH::Ref<JPH::Shape> built(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
  return result.Get();
}

JPH::BodyCreationSettings mesh_of(const Course& course) {
  JPH::MeshShapeSettings mesh;
  for (const Point& node : course.nodes) vector_of(node).StoreFloat3(&mesh.mTriangleVertices.emplace_back());
  for (const auto& [a, b, c] : course.ground) mesh.mIndexedTriangles.emplace_back(a, b, c, 0);
  mesh.mMaxTrianglesPerLeaf = 4;
  return {built(mesh), JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, ground_layer};
}

JPH::BodyCreationSettings rock_of(const Course& course) {
  JPH::ConvexHullShapeSettings hull;
  for (const Point& corner : course.hull) hull.mPoints.push_back(vector_of(corner));
  hull.mMaxConvexRadius = 0;
  JPH::BodyCreationSettings rock(built(hull), JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                 JPH::EMotionType::Dynamic, rock_layer);
  rock.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
  rock.mMassPropertiesOverride.mMass = static_cast<float>(course.mass);
  rock.mMassPropertiesOverride.mInertia = JPH::Mat44::sScale(vector_of(course.inertia));
  rock.mLinearDamping = 0;
  rock.mAngularDamping = 0;
  rock.mMaxLinearVelocity = 1e6;
  rock.mMaxAngularVelocity = 1e6;
  rock.mApplyGyroscopicForce = true;
  rock.mAllowSleeping = false;
  return rock;
}

class Jolt : public Peer {
 public:
  /// With `passes` of its solver, all rocks run at once and meet one another.
  Jolt(const Course& course, std::optional<int> passes = {}) : course_(&course), rock_(rock_of(course)) {
    const auto rocks = passes ? static_cast<JPH::uint>(course.starts.size()) : rocks_at_once;
    const JPH::uint pairs = (passes ? 16 : 4) * rocks;
    system_.Init(rocks + 1, 1, pairs, 16 * rocks, trees_,
                 passes ? static_cast<const JPH::ObjectVsBroadPhaseLayerFilter&>(every_tree_) : tree_filter_,
                 pair_filter_);
    system_.SetGravity(vector_of({0, 0, -course.gravity}));
    JPH::PhysicsSettings settings;
    settings.mNumVelocitySteps = static_cast<JPH::uint>(passes.value_or(4));
    settings.mNumPositionSteps = passes > 4 ? 2 : 1;
    settings.mUseLargeIslandSplitter = false;
    settings.mMaxInFlightBodyPairs = static_cast<int>(pairs);
    system_.SetPhysicsSettings(settings);

    JPH::BodyCreationSettings ground = mesh_of(course);
    ground.mFriction = rock_.mFriction = static_cast<float>(course.friction);
    ground.mRestitution = rock_.mRestitution = static_cast<float>(course.restitution);
    bodies().CreateAndAddBody(ground, JPH::EActivation::DontActivate);
    system_.OptimizeBroadPhase();
  }

  std::vector<Referee> run(double step, const Observer& observer) override {
    std::vector<Referee> referees;
    std::vector<Runner> running;
    const auto steps = static_cast<int>(std::lround(Referee::period / step));
    const auto retires = [&](const Runner& runner) {
      if (!referees[runner.id].is_over(pose_of(*runner.body).position)) return false;
      const JPH::BodyID id = runner.body->GetID();
      bodies().RemoveBody(id);
      bodies().DestroyBody(id);
      return true;
    };
    while (referees.size() < course_->starts.size() || !running.empty()) {
      while (running.size() < rocks_at_once && referees.size() < course_->starts.size()) {
        const Pose& start = course_->starts[referees.size()];
        running.push_back({referees.size(), release(start)});
        referees.emplace_back(*course_, start);
      }
      if (observer) {
        for (int i = 0; i < steps; ++i) {
          advance(step, 1);
          for (const Runner& runner : running) observer(pose_of(*runner.body));
        }
      } else {
        advance(step, steps);
      }
      std::erase_if(running, retires);
    }
    return referees;
  }

  Slide slide(double step) {
    rock_.mAllowSleeping = true;
    std::vector<const JPH::Body*> rocks;
    rocks.reserve(course_->starts.size());
    for (const Pose& start : course_->starts) rocks.push_back(release(start));
    system_.OptimizeBroadPhase();
    Slide slide;
    const std::clock_t start = std::clock();
    for (long frame = 0; frame < std::lround(course_->duration / Slide::frame_period); ++frame) {
      // One step a call, since Jolt tidies its broad phase once in each.
      for (long i = 0; i < std::lround(Slide::frame_period / step); ++i) advance(step, 1);
      std::vector<Pose>& poses = slide.frames.emplace_back();
      for (const JPH::Body* rock : rocks) poses.push_back(pose_of(*rock));
    }
    slide.seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    return slide;
  }

 private:
  struct Runner {
    std::size_t id;
    const JPH::Body* body;
  };

  JPH::BodyInterface& bodies() { return system_.GetBodyInterfaceNoLock(); }

  void advance(double step, int steps) {
    if (system_.Update(static_cast<float>(step * steps), steps, &scratch_, &jobs_) !=
        JPH::EPhysicsUpdateError::None) {
      throw std::runtime_error("Jolt ran out of room for contacts");
    }
  }

  const JPH::Body* release(const Pose& start) {
    const auto [w, x, y, z] = start.orientation;
    rock_.mPosition = JPH::RVec3(vector_of(start.position));
    rock_.mRotation = JPH::Quat(JPH::Vec4(vector_of({x, y, z}), static_cast<float>(w))).Normalized();
    const JPH::Body* body = bodies().CreateBody(rock_);
    bodies().AddBody(body->GetID(), JPH::EActivation::Activate);
    return body;
  }

  const Course* course_;
  JPH::BodyCreationSettings rock_;
  Trees trees_;
  OtherTreeOnly tree_filter_;
  EveryTree every_tree_;
  JPH::ObjectLayerPairFilter pair_filter_;
  JPH::TempAllocatorImpl scratch_{std::size_t{32} << 20U};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
};

}  // namespace

std::unique_ptr<Peer> make_jolt(const Course& course) {
  register_jolt();
  return std::make_unique<Jolt>(course);
}

Slide slide_in_jolt(const Course& course, double step, int passes) {
  register_jolt();
  return Jolt(course, passes).slide(step);
}

}  // namespace talus::bench
