#include <algorithm>
#include <cmath>

#include "formats/text/words.hpp"
#include "scenario/rules.hpp"

namespace talus {
namespace {

/// A block sets the release's count. A count that the user gave must agree with it.
void complete_block(ReleaseSpec& spec, const Rules& rules) {
  rules.only_for("spacing", spec.spacing.has_value(), spec.block.has_value(), "a block = [nx, ny, nz]");
  if (!spec.block) return;
  rules.of("block").require(!spec.point.empty(),
                            "needs a point to stand on, and cannot be spread over an area.");
  rules.of("block").require(spec.spacing.has_value(),
                            "needs a spacing: the metres between the centres of its rocks.");
  const std::uint64_t count = (*spec.block)[0] * (*spec.block)[1] * (*spec.block)[2];
  const bool is_given =
      spec.count != ReleaseSpec().count || rules.source->places.contains(child_key(rules.table, "count"));
  rules.of("count").require(!is_given || spec.count == count,
                            fmt::format("is {}, but the block has {} rocks. Remove it.", spec.count, count));
  spec.count = count;
}

void complete_release(ReleaseSpec& spec, const std::vector<RockSpec>& rocks, const Rules& rules) {
  rules.require(spec.point.empty() == (!spec.file.empty() || spec.slope_above.has_value()),
                R"(needs exactly one of point = [x, y], file = "FILE" and slope_above = DEGREES, or the )"
                "last two together.");
  rules.only_for("weighted", spec.weighted.value_or(false), !spec.file.empty(),
                 "a release from a raster file");
  rules.of("point").require(spec.point.size() != 1 && spec.point.size() <= 3,
                            "must be [x, y] or [x, y, z], with a point in decimals.");
  rules.only_for("layer", !spec.layer.empty(), !spec.file.empty(), "a release from a file");
  if (spec.point.size() != 3) use_default(spec, "height", spec.height);
  rules.of("orientation")
      .require(!spec.orientation ||
                   std::ranges::any_of(*spec.orientation, [](double part) { return std::abs(part) > 1e-9; }),
               "must not be all zeros. An unturned rock has [1, 0, 0, 0].");
  check_rock_name(spec.rock, rocks, rules.of("rock"));
}

}  // namespace

void check_rock_name(const std::string& name, const std::vector<RockSpec>& rocks, const Rules& key) {
  if (name.empty() || std::ranges::count(rocks, name, &RockSpec::name) > 0) return;
  std::vector<std::string> names(rocks.size());
  std::ranges::transform(rocks, names.begin(), &RockSpec::name);
  refuse_key(*key.source, key.table, "= \"{}\" is the name of no [[rock]]. {}", excerpt(name),
             suggest(name, names));
}

void complete_releases(Scenario& scenario) {
  const bool is_world = scenario.simulation.mode == Mode::world;
  if (scenario.releases.empty() && !is_world) {
    refuse_key(scenario.source, "release", "is missing. Add a [[release]] table with point = [x, y].");
  }
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < scenario.releases.size(); ++i) {
    const Rules rules{&scenario.source, child_key("release", i)};
    ReleaseSpec& spec = scenario.releases[i];
    rules.only_for("time", spec.time > 0, is_world, R"(mode = "world")");
    rules.only_for("block", spec.block.has_value(), is_world, R"(mode = "world")");
    complete_release(spec, scenario.rocks, rules);
    complete_block(spec, rules);
    total += spec.count;
    const std::uint64_t most = is_world ? max_world_rocks : max_rocks;
    rules.of(spec.block ? "block" : "count")
        .require(total <= most,
                 fmt::format("brings the rocks to {}, and the most is {}. Release fewer.", total, most));
  }
}

}  // namespace talus
