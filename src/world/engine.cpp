#include "dynamics/pair_route.hpp"
