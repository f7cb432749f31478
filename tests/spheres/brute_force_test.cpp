#include <algorithm>
#include <limits>
#include <random>

#include "boxes.hpp"

namespace talus::spheres {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// The obvious engine: it tests every pair in every image, and moves every ball at every event.
class BruteForce {
 public:
  struct Collision {
    double wait = never;
    std::uint32_t ball = 0;
    std::optional<std::uint32_t> other;
    Triple normal{};
    Triple shift{};  ///< of the other's image
  };

  BruteForce(const Box& box, BoxSpec spec, double gravity)
      : spec_(std::move(spec)),
        size_(box.size()),
        boundary_(box.boundary()),
        gravity_(gravity),
        contact_time_(box.contact_time()) {
    adopt(box);
  }

  void adopt(const Box& box) {
    balls_ = states(box);
    time_ = box.time();
    last_hits_.resize(balls_.size(), -never);
  }

  const std::vector<BallState>& balls() const { return balls_; }
  double time() const { return time_; }

  Collision step() {
    for (;;) {
      // Within this time no ball reaches an image beyond the 27 that are tested.
      double fastest = 0;
      for (const BallState& ball : balls_) fastest = std::max(fastest, length(ball.velocity));
      const double horizon = std::ranges::min(size_) / (8 * (fastest + gravity_));
      Collision first = find_first();
      if (first.wait > horizon) {
        fly(horizon);
        continue;
      }
      fly(first.wait, false);
      collide(first);
      fly(0);
      return first;
    }
  }

 private:
  bool periodic(int axis) const { return boundary_[axis] == Boundary::periodic; }

  /// When a t^2 + b t + c, which starts above 0, first falls through 0.
  static double first_root(long double a, long double b, long double c) {
    if (a == 0) return b < 0 ? static_cast<double>(-c / b) : never;
    const long double discriminant = b * b - 4 * a * c;
    if (discriminant <= 0 || (a > 0 && b >= 0)) return never;
    return static_cast<double>((-b - std::sqrt(discriminant)) / (2 * a));
  }

  std::vector<Triple> shifts() const {
    std::vector<Triple> all{{0, 0, 0}};
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t k = periodic(axis) ? all.size() : 0; k-- > 0;) {
        for (const double side : {-size_[axis], size_[axis]}) {
          all.push_back(all[k]);
          all.back()[axis] = side;
        }
      }
    }
    return all;
  }

  Collision find_first() const {
    Collision first;
    const std::vector<Triple> images = shifts();
    for (std::uint32_t i = 0; i < balls_.size(); ++i) {
      const BallState& a = balls_[i];
      for (int wall = 0; wall < 6; ++wall) {
        const int axis = wall / 2;
        Triple normal{};
        normal[axis] = wall % 2 == 0 ? 1 : -1;
        const double gap = (wall % 2 == 0 ? a.position[axis] : size_[axis] - a.position[axis]) - a.radius;
        const double wait = first_root(-gravity_ * normal[2] / 2, dot(a.velocity, normal), gap);
        if (!periodic(axis) && wait < first.wait) first = {wait, i, std::nullopt, normal};
      }
      for (std::uint32_t j = i + 1; j < balls_.size(); ++j) {
        const Triple v = a.velocity - balls_[j].velocity;
        const double reach = a.radius + balls_[j].radius;
        for (const Triple& shift : images) {
          const Triple r = a.position - balls_[j].position - shift;
          if (dot(r, v) >= 0) continue;
          const double wait = first_root(dot(v, v), 2 * dot(r, v), dot(r, r) - reach * reach);
          if (wait < first.wait) first = {wait, i, j, {}, shift};
        }
      }
    }
    return first;
  }

  void fly(double wait, bool wrap = true) {
    time_ += wait;
    for (BallState& ball : balls_) {
      ball.position += wait * ball.velocity - Triple{0, 0, gravity_ * wait * wait / 2};
      ball.velocity[2] -= gravity_ * wait;
      for (int axis = 0; axis < 3; ++axis) {
        if (wrap && periodic(axis))
          ball.position[axis] -= size_[axis] * std::floor(ball.position[axis] / size_[axis]);
      }
    }
  }

  void collide(Collision& hit) {
    BallState wall{.radius = 1, .mass = never};
    BallState& a = balls_[hit.ball];
    BallState& b = hit.other ? balls_[*hit.other] : wall;
    const Triple r = a.position - b.position - hit.shift;
    if (hit.other) hit.normal = (1 / length(r)) * r;

    double restitution = hit.other ? spec_.restitution : spec_.wall_restitution.value_or(spec_.restitution);
    double roughness = spec_.tangential_restitution;
    const std::uint32_t second = hit.other.value_or(hit.ball);
    if (time_ - std::max(last_hits_[hit.ball], last_hits_[second]) < contact_time_) {
      restitution = 1;
      roughness = roughness == 1 ? 1 : -1;
    }
    last_hits_[hit.ball] = last_hits_[second] = time_;

    const Triple n = hit.normal;
    const Triple g = a.velocity - b.velocity - cross(a.radius * a.spin + b.radius * b.spin, n);
    const double mu = 1 / (1 / a.mass + 1 / b.mass);
    const Triple impulse =
        (-mu * (1 + restitution) * dot(g, n)) * n - (mu * (1 + roughness) * 2 / 7) * (g - dot(g, n) * n);
    a.velocity += (1 / a.mass) * impulse;
    b.velocity -= (1 / b.mass) * impulse;
    for (BallState* ball : {&a, &b}) ball->spin -= (2.5 / (ball->mass * ball->radius)) * cross(n, impulse);
  }

  BoxSpec spec_;
  Triple size_;
  std::array<Boundary, 3> boundary_;
  double gravity_;
  double contact_time_;
  std::vector<BallState> balls_;
  std::vector<double> last_hits_;
  double time_ = 0;
};

struct System {
  std::string name;
  BoxSpec spec;
  double gravity = 0;
};

void PrintTo(const System& system, std::ostream* out) {
  *out << system.name;
}

/// Balls of the given radii wherever they first find room.
BoxSpec scattered(const std::vector<double>& radii, const Triple& size, std::array<Boundary, 3> boundary) {
  std::mt19937_64 random(radii.size());
  const auto uniform = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  BoxSpec spec{.size = size, .boundary = boundary};
  Box box(spec);
  while (spec.balls.size() < radii.size()) {
    const BallSpec ball{.position = {size[0] * uniform(), size[1] * uniform(), size[2] * uniform()},
                        .velocity = {uniform() - 0.5, uniform() - 0.5, uniform() - 0.5},
                        .radius = radii[spec.balls.size()],
                        .mass = 0.1 + uniform()};
    if (refusal_of([&] { box.add_ball(ball); }) == "nothing was refused") spec.balls.push_back(ball);
  }
  return spec;
}

std::vector<System> systems() {
  const std::array walls{Boundary::walls, Boundary::walls, Boundary::walls};
  const std::array floor{Boundary::periodic, Boundary::periodic, Boundary::walls};
  const auto rough = [](BoxSpec spec) {
    spec.rotational_temperature = 1;
    spec.restitution = 0.97;
    spec.wall_restitution = 1;
    spec.tangential_restitution = 0.9;
    spec.contact_time = 2e-3;
    return spec;
  };
  const BoxSpec mixed{.count = 30, .radius = {0.1, 0.7}, .start = Arrangement::random, .packing = 0.2};
  std::vector<double> giants(45, 0.01);
  giants[0] = 1;
  giants[1] = giants[2] = 0.45;
  std::vector<double> giant(60, 0.2);
  giant[0] = 1.2;
  return {{"DilutePeriodic", fluid(24, 0.02)},
          {"DensePeriodic", fluid(32, 0.5)},
          {"ThreeInATinyPeriodicBox", fluid(3, 0.15, Arrangement::random)},
          {"Walls", {.count = 40, .packing = 0.25}},
          {"RoughMixedUnderGravity", rough(mixed), 2},
          {"RoughOnAFloor", rough({.count = 30, .size = Triple{6, 7, 5}, .boundary = floor}), 1},
          {"HundredToOneInWalls", scattered(giants, {2.6, 2.9, 2.4}, walls)},
          {"HundredToOneUnderGravity", scattered(giants, {2.6, 2.9, 2.4}, walls), 0.3},
          {"GiantAcrossPeriodicFaces", scattered(giant, {5, 4.9, 2.7}, floor)}};
}

class AgainstBruteForce : public testing::TestWithParam<System> {};
INSTANTIATE_TEST_SUITE_P(Box, AgainstBruteForce, testing::ValuesIn(systems()),
                         testing::PrintToStringParamName());

/// Each collision multiplies a difference in round-off by about the free path over the radius, so free runs
/// part after a few collisions a ball.
TEST_P(AgainstBruteForce, HasTheSameEventsForAsLongAsRoundOffAllows) {
  const System& system = GetParam();
  for (const std::uint64_t seed : {1, 2, 3}) {
    Box box(system.spec, {.gravity = system.gravity, .seed = seed});
    BruteForce twin(box, system.spec, system.gravity);
    std::uint32_t events = 0;
    for (double drift = 0; drift < 1e-8 && events < 500; ++events) {
      const BruteForce::Collision expected = twin.step();
      const BallImpact found = box.advance_to_impact(1e9).value();
      ASSERT_EQ(std::pair(found.ball, found.other), std::pair(expected.ball, expected.other)) << events;
      ASSERT_NEAR(found.time, twin.time(), 1e-5);
      drift = length(box.ball(found.ball).velocity - twin.balls()[found.ball].velocity);
    }
    EXPECT_GT(events, box.count());
  }
}

/// Starting the twin afresh from each event goes on through changes of the grid and of the clock.
TEST_P(AgainstBruteForce, FindsEveryNextEventOfALongRun) {
  const System& system = GetParam();
  Box box(system.spec, {.gravity = system.gravity});
  BruteForce twin(box, system.spec, system.gravity);
  for (int event = 0; event < 2500; ++event) {
    twin.adopt(box);
    const BruteForce::Collision expected = twin.step();
    const BallImpact found = box.advance_to_impact(1e9).value();
    ASSERT_EQ(std::pair(found.ball, found.other), std::pair(expected.ball, expected.other)) << event;
    ASSERT_NEAR(found.time, twin.time(), 1e-9);
    ASSERT_LT(length(found.normal - expected.normal), 1e-8);
    for (const std::uint32_t id : {found.ball, found.other.value_or(found.ball)}) {
      ASSERT_LT(length(box.ball(id).velocity - twin.balls()[id].velocity), 1e-8) << event;
      ASSERT_LT(length(box.ball(id).spin - twin.balls()[id].spin), 1e-7) << event;
    }
  }
}

}  // namespace
}  // namespace talus::spheres
