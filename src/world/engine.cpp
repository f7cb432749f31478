#include "world/engine.hpp"
