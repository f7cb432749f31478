#include <algorithm>
#include <cmath>

#include "io/scenario/rules.hpp"
#include "io/text/words.hpp"

namespace talus {
namespace {

void complete_release(ReleaseSpec& spec, const std::vector<RockSpec>& rocks, const Rules& rules) {
  const auto places = std::ranges::count(
      std::array{!spec.point.empty(), !spec.file.empty(), spec.slope_above.has_value()}, true);
  rules.require(places == 1,
                R"(needs exactly one of point = [x, y], file = "FILE" and slope_above = DEGREES.)");
  rules.of("point").require(spec.point.size() != 1 && spec.point.size() <= 3,
                            "must be [x, y] or [x, y, z], with a point in decimals.");
  rules.only_for("layer", !spec.layer.empty(), !spec.file.empty(), "a release from a file");
  if (spec.point.size() != 3) default_to(spec.height, 1.0);
  rules.of("orientation")
      .require(!spec.orientation ||
                   std::ranges::any_of(*spec.orientation, [](double part) { return std::abs(part) > 1e-9; }),
               "must not be all zeros. An unturned rock has [1, 0, 0, 0].");
  if (spec.rock.empty() || std::ranges::count(rocks, spec.rock, &RockSpec::name) > 0) return;
  std::vector<std::string> names(rocks.size());
  std::ranges::transform(rocks, names.begin(), &RockSpec::name);
  refuse_key(*rules.source, child_key(rules.table, "rock"), "= \"{}\" is the name of no [[rock]]. {}",
             excerpt(spec.rock), suggest(spec.rock, names));
}

}  // namespace

void complete_releases(Scenario& scenario) {
  if (scenario.releases.empty()) {
    refuse_key(scenario.source, "release", "is missing. Add a [[release]] table with point = [x, y].");
  }
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < scenario.releases.size(); ++i) {
    const Rules rules{&scenario.source, child_key("release", i)};
    complete_release(scenario.releases[i], scenario.rocks, rules);
    total += scenario.releases[i].count;
    rules.of("count").require(
        total <= max_rocks,
        fmt::format("brings the rocks to {}, and the most is {}. Release fewer.", total, max_rocks));
  }
}

}  // namespace talus
