#include <ode/ode.h>

#include <cmath>
#include <numbers>

#include "peer.hpp"

namespace talus::bench {
namespace {

class Ode : public Peer {
 public:
  Ode(const Course& course) : course_(&course) {
    dInitODE2(0);
    dAllocateODEDataForThread(dAllocateMaskAll);
    world_ = dWorldCreate();
    joints_ = dJointGroupCreate(0);
    dWorldSetGravity(world_, 0, 0, -course.gravity);
    // These keep overlap from being turned into speed.
    dWorldSetContactSurfaceLayer(world_, 0.001);
    dWorldSetContactMaxCorrectingVel(world_, 1);
    build_height_field();
    build_rock();
  }

  ~Ode() override {
    dGeomDestroy(hull_);
    dGeomDestroy(ground_);
    dGeomHeightfieldDataDestroy(field_);
    dJointGroupDestroy(joints_);
    dWorldDestroy(world_);
    dCloseODE();
  }

  std::vector<Referee> run(double step, const Observer& observer) override {
    std::vector<Referee> referees;
    const long steps = std::lround(Referee::period / step);
    for (const Pose& start : course_->starts) {
      dBodySetPosition(rock_, start.position[0], start.position[1], start.position[2]);
      dBodySetQuaternion(rock_, start.orientation.data());
      dBodySetLinearVel(rock_, 0, 0, 0);
      dBodySetAngularVel(rock_, 0, 0, 0);
      Referee& referee = referees.emplace_back(*course_, start);
      do {
        for (long i = 0; i < steps; ++i) {
          advance(step);
          if (observer) observer(pose());
        }
      } while (!referee.is_over(pose().position));
    }
    return referees;
  }

 private:
  /// ODE's has y up. Turned about x, its rows run from north to south.
  void build_height_field() {
    std::vector<double> heights;
    for (int row = course_->rows - 1; row >= 0; --row) {
      for (int column = 0; column < course_->columns; ++column)
        heights.push_back(course_->node(column, row)[2]);
    }
    const Point& first = course_->nodes.front();
    const Point& last = course_->nodes.back();
    field_ = dGeomHeightfieldDataCreate();
    dGeomHeightfieldDataBuildDouble(field_, heights.data(), 1, last[0] - first[0], last[1] - first[1],
                                    course_->columns, course_->rows, 1, 0, 10, 0);
    ground_ = dCreateHeightfield(nullptr, field_, 1);
    dMatrix3 upright;
    dRFromAxisAndAngle(upright, 1, 0, 0, std::numbers::pi / 2);
    dGeomSetRotation(ground_, upright);
    dGeomSetPosition(ground_, (first[0] + last[0]) / 2, (first[1] + last[1]) / 2, 0);
  }

  void build_rock() {
    for (const auto& [a, b, c] : course_->hull_faces) {
      dVector3 along;
      dVector3 across;
      dVector3 normal;
      dSubtractVectors3(along, course_->hull[b].data(), course_->hull[a].data());
      dSubtractVectors3(across, course_->hull[c].data(), course_->hull[a].data());
      dCalcVectorCross3(normal, along, across);
      dNormalize3(normal);
      planes_.insert(planes_.end(),
                     {normal[0], normal[1], normal[2], dCalcVectorDot3(normal, course_->hull[a].data())});
      polygons_.insert(polygons_.end(), {3, a, b, c});
    }
    hull_ =
        dCreateConvex(nullptr, planes_.data(), static_cast<unsigned>(course_->hull_faces.size()),
                      course_->hull[0].data(), static_cast<unsigned>(course_->hull.size()), polygons_.data());
    rock_ = dBodyCreate(world_);
    dMass mass;
    const auto [x, y, z] = course_->inertia;
    dMassSetParameters(&mass, course_->mass, 0, 0, 0, x, y, z, 0, 0, 0);
    dBodySetMass(rock_, &mass);
    dBodySetGyroscopicMode(rock_, 1);
    dGeomSetBody(hull_, rock_);
  }

  void advance(double step) {
    constexpr int max_contacts = 4;
    std::array<dContactGeom, max_contacts> touches;
    const int count = dCollide(hull_, ground_, max_contacts, touches.data(), sizeof(dContactGeom));
    for (int i = 0; i < count; ++i) {
      dContact contact{};
      contact.geom = touches[i];
      contact.surface.mode = dContactBounce | dContactApprox1;
      contact.surface.mu = course_->friction;
      contact.surface.bounce = course_->restitution;
      contact.surface.bounce_vel = 0.2;
      dJointAttach(dJointCreateContact(world_, joints_, &contact), rock_, nullptr);
    }
    dWorldStep(world_, step);
    dJointGroupEmpty(joints_);
  }

  Pose pose() const {
    const dReal* at = dBodyGetPosition(rock_);
    const dReal* q = dBodyGetQuaternion(rock_);
    return {{at[0], at[1], at[2]}, {q[0], q[1], q[2], q[3]}};
  }

  const Course* course_;
  std::vector<dReal> planes_;
  std::vector<unsigned> polygons_;
  dWorldID world_ = nullptr;
  dJointGroupID joints_ = nullptr;
  dHeightfieldDataID field_ = nullptr;
  dGeomID ground_ = nullptr;
  dGeomID hull_ = nullptr;
  dBodyID rock_ = nullptr;
};

}  // namespace

std::unique_ptr<Peer> make_ode(const Course& course) {
  return std::make_unique<Ode>(course);
}

}  // namespace talus::bench
