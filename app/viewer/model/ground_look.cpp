#include "model/ground_look.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "scenario/ground_classes.hpp"

namespace talus::viewer {
namespace {

constexpr GroundLook assumed_look = {{110, 129, 82}};

// From soft to hard, the graded classes go from bog over pasture and debris to rock.
constexpr std::array<std::pair<std::string_view, GroundLook>, 15> built_in_looks = {{
    {"meadow", {{116, 140, 86}}},
    {"soil", {{112, 122, 84}}},
    {"scree", {{168, 162, 148}, GroundLook::stony}},
    {"boulder_field", {{136, 134, 124}, GroundLook::stony}},
    {"bedrock", {{146, 145, 146}, GroundLook::stony}},
    {"road", {{92, 92, 95}, GroundLook::smooth}},
    {"snow", {{226, 230, 238}, GroundLook::smooth}},
    {"water", {{70, 116, 136}, GroundLook::smooth}},
    {"extra_soft", {{90, 110, 78}}},
    {"soft", {{108, 132, 86}}},
    {"medium_soft", {{120, 133, 90}}},
    {"medium", {{128, 134, 100}, 0.6F}},
    {"medium_hard", {{138, 139, 120}, 0.75F}},
    {"hard", {{156, 151, 138}, GroundLook::stony}},
    {"extra_hard", {{146, 145, 146}, GroundLook::stony}},
}};

}  // namespace

GroundLook look_of(const Scenario& scenario, const std::string& ground) {
  const auto own = scenario.grounds.find(ground);
  const std::string& name =
      own != scenario.grounds.end() && !own->second.base.empty() ? own->second.base : ground;
  for (const auto& [built_in, look] : built_in_looks) {
    if (is_same_class(built_in, name)) return look;
  }
  return assumed_look;
}

}  // namespace talus::viewer
