#include "world/impact_group.hpp"

#include "collision/contact_kinematics.hpp"
#include "world/limits.hpp"

namespace talus::world {
namespace {

/// Another rock is as hard as bedrock, but gives way by its mass.
void note_blow(Rock& first, Rock& second, const Contact& contact) {
  const double mass = 1 / (1 / first.body.mass + 1 / second.body.mass);
  const double point_rate = opening_rate(first.state, second.state, contact);
  const double centre_rate = contact.normal.dot(first.state.velocity - second.state.velocity);
  first.blow.keep_harder(mass, point_rate, centre_rate, contact.normal);
  second.blow.keep_harder(mass, point_rate, centre_rate, -contact.normal);
}

}  // namespace

void ImpactGroup::resolve(std::span<Rock* const> colliding, std::uint64_t group) {
  group_ = group;
  threshold_ = 0;
  members_.clear();
  affected_.clear();
  impacts_.clear();
  solver_.clear();
  // The ground brakes first, so that every contact is added with the velocities that the impulses act on.
  for (Rock* rock : colliding) {
    wake_and_interrupt(*rock);
    solver_.add_loss(add_member(*rock), rock->brake_impact());
  }
  for (std::uint32_t member = 0; member < colliding.size(); ++member) expand(member);

  solver_.solve([this] { return expand_moved(); });
  for (std::uint32_t member = 0; member < members_.size(); ++member) {
    // A rock of a pile may have lost its support, though the impulses do not move it.
    Rock& rock = *members_[member].rock;
    const bool sleeps_in_pile = rock.status.phase == Phase::asleep && rock.in_large_island;
    if (!members_[member].is_expanded && (solver_.moves(member) || sleeps_in_pile)) wake_and_interrupt(rock);
  }
  solver_.apply();
  solver_.list(conditions_->now, impacts_);
}

std::uint32_t ImpactGroup::add_member(Rock& rock) {
  if (rock.group == group_) return rock.place_in_group;
  rock.group = group_;
  rock.place_in_group = solver_.add_body(rock.id, rock.body, rock.state);
  members_.push_back({&rock});
  if (rock.in_large_island || members_.size() > limit::large_island) {
    threshold_ = conditions_->large_island_threshold();
    solver_.set_threshold(threshold_);
  }
  return rock.place_in_group;
}

void ImpactGroup::wake_and_interrupt(Rock& rock) {
  if (rock.status.phase == Phase::asleep) wake_(rock);
  rock.interrupt(*conditions_);
  affected_.push_back(&rock);
}

/// Adds all contacts of a member, whose arc must have ended. The rocks that it touches become members too.
void ImpactGroup::expand(std::uint32_t member) {
  Rock& rock = *members_[member].rock;
  broad_phase_->prefetch(rock.id);
  members_[member].is_expanded = true;
  for (const Contact& contact : rock.ground)
    solver_.add_ground_contact(member, contact, rock.ground_speed(contact, *conditions_));
  for (const auto [pair, id] : broad_phase_->neighbours(rock.id)) {
    if (!broad_phase_->cache(pair).is_close || !broad_phase_->may_touch(pair, conditions_->now)) continue;
    const Rock& other = *(*rocks_)[id];
    if (other.group != group_ || !members_[other.place_in_group].is_expanded) add_pair(pair);
  }
}

void ImpactGroup::add_pair(PairId id) {
  Rock& first = *(*rocks_)[broad_phase_->cache(id).first];
  Rock& second = *(*rocks_)[broad_phase_->cache(id).second];
  first.update_state(conditions_->now);
  second.update_state(conditions_->now);
  NarrowPhasePair& pair = broad_phase_->narrow_phase(id);
  pair.query(first, second, *conditions_);
  for (Contact contact : pair.contacts()) {
    if (contact.gap > tolerance::skin) continue;
    pair.note_impulse();
    touch(first, second, contact);
    if (first.can_break() || second.can_break()) note_blow(first, second, contact);
    const std::uint32_t one = add_member(first);
    solver_.add_pair_contact(one, add_member(second), contact);
  }
}

/// Expands the members that the impulses have moved; in a large island, only those moved by more than the
/// threshold of impact speed. Returns whether that added contacts.
bool ImpactGroup::expand_moved() {
  const std::size_t before = solver_.contact_count();
  for (std::uint32_t member = 0; member < solver_.solved_bodies(); ++member) {
    if (members_[member].is_expanded || !(solver_.speed_change(member) > threshold_)) continue;
    Rock& rock = *members_[member].rock;
    wake_and_interrupt(rock);
    rock.ground_contact.apply_ground_laws(rock.state, rock.ground, 0);
    expand(member);
  }
  return solver_.contact_count() > before;
}

}  // namespace talus::world
