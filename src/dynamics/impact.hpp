#pragma once

#include "dynamics/body.hpp"
#include "dynamics/contact.hpp"
#include "dynamics/contact_solver.hpp"

namespace talus {

/// Whether the contacts call for an impulse now. A contact within the skin that has not quite arrived is left
/// to arrive, unless the body already rests on another.
bool is_impact(const State& state, const Contacts& contacts);

/// The state just after an impact, which never has more energy. Leaves each contact's share in its `impulse`.
State strike(const Body& body, const State& before, Contacts& contacts, ContactSolver& solver);

}  // namespace talus
