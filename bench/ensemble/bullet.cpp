#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <ctime>
#include <deque>
#include <optional>

#include "peer.hpp"

namespace talus::bench {
namespace {

btVector3 vector_of(const Point& point) {
  return {point[0], point[1], point[2]};
}

Pose pose_of(const btRigidBody& body) {
  const btVector3& at = body.getCenterOfMassPosition();
  const btQuaternion q = body.getOrientation();
  return {{at.x(), at.y(), at.z()}, {q.w(), q.x(), q.y(), q.z()}};
}

class Bullet : public Peer {
 public:
  Bullet(const Course& course) : course_(&course) {
    build_height_field();
    ground_shape_->setMargin(0);
    ground_.setCollisionShape(&*ground_shape_);
    // Bullet multiplies the two bodies' coefficients.
    ground_.setFriction(1);
    ground_.setRestitution(1);
    build_hull();

    world_.setGravity({0, 0, -course.gravity});
    world_.setForceUpdateAllAabbs(false);
    world_.addCollisionObject(&ground_, btBroadphaseProxy::StaticFilter, btBroadphaseProxy::DefaultFilter);
  }

  std::vector<Referee> run(double step, const Observer& observer) override {
    std::vector<Referee> referees;
    const long steps = std::lround(Referee::period / step);
    for (const Pose& start : course_->starts) {
      btRigidBody rock(description(start));
      rock.setFlags(BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY);
      rock.setActivationState(DISABLE_DEACTIVATION);
      world_.addRigidBody(&rock);
      Referee& referee = referees.emplace_back(*course_, start);
      do {
        for (long i = 0; i < steps; ++i) {
          world_.stepSimulation(step, 0);
          if (observer) observer(pose_of(rock));
        }
      } while (!referee.is_over(pose_of(rock).position));
      world_.removeRigidBody(&rock);
    }
    return referees;
  }

  Slide slide(double step, int passes) {
    // Between two rocks the product of these is the course's value, and against the ground too.
    ground_.setFriction(std::sqrt(course_->friction));
    ground_.setRestitution(std::sqrt(course_->restitution));
    world_.getSolverInfo().m_numIterations = passes;
    std::deque<btRigidBody> rocks;
    for (const Pose& start : course_->starts) {
      btRigidBody& rock = rocks.emplace_back(description(start));
      rock.setFriction(ground_.getFriction());
      rock.setRestitution(ground_.getRestitution());
      rock.setFlags(BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY);
      world_.addRigidBody(&rock);
    }
    Slide slide;
    const std::clock_t start = std::clock();
    for (long frame = 0; frame < std::lround(course_->duration / Slide::frame_period); ++frame) {
      for (long i = 0; i < std::lround(Slide::frame_period / step); ++i) world_.stepSimulation(step, 0);
      std::vector<Pose>& poses = slide.frames.emplace_back();
      for (const btRigidBody& rock : rocks) poses.push_back(pose_of(rock));
    }
    slide.seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    for (btRigidBody& rock : rocks) world_.removeRigidBody(&rock);
    return slide;
  }

 private:
  void build_height_field() {
    for (const Point& node : course_->nodes) heights_.push_back(node[2]);
    ground_shape_.emplace(course_->columns, course_->rows, heights_.data(), course_->lowest, course_->highest,
                          2, false);
    ground_shape_->setLocalScaling({course_->cell, course_->cell, 1});
    btVector3 middle = (vector_of(course_->nodes.front()) + vector_of(course_->nodes.back())) / 2;
    middle.setZ((course_->lowest + course_->highest) / 2);
    ground_.getWorldTransform().setOrigin(middle);
  }

  /// Bullet wraps a hull in a margin, so each corner is first moved inwards by as much.
  void build_hull() {
    constexpr double margin = 0.04;
    for (const Point& point : course_->hull) {
      const btVector3 corner = vector_of(point);
      hull_.addPoint(corner - margin * corner.normalized(), false);
    }
    hull_.setMargin(margin);
    hull_.recalcLocalAabb();
  }

  btRigidBody::btRigidBodyConstructionInfo description(const Pose& start) {
    btRigidBody::btRigidBodyConstructionInfo rock(course_->mass, nullptr, &hull_,
                                                  vector_of(course_->inertia));
    const auto [w, x, y, z] = start.orientation;
    rock.m_startWorldTransform = btTransform(btQuaternion(x, y, z, w), vector_of(start.position));
    rock.m_friction = course_->friction;
    rock.m_restitution = course_->restitution;
    return rock;
  }

  const Course* course_;
  std::vector<double> heights_;
  std::optional<btHeightfieldTerrainShape> ground_shape_;
  btConvexHullShape hull_;
  btCollisionObject ground_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Peer> make_bullet(const Course& course) {
  return std::make_unique<Bullet>(course);
}

Slide slide_in_bullet(const Course& course, double step, int passes) {
  return Bullet(course).slide(step, passes);
}

}  // namespace talus::bench
