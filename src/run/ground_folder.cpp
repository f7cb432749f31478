#include "run/ground_folder.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/paging.hpp"
#include "formats/binary/sha256.hpp"
#include "load/dem.hpp"
#include "load/shared_ground.hpp"
#include "run/identity.hpp"
#include "scenario/format_1.hpp"
#include "scenario/messages.hpp"

namespace talus {
namespace {

constexpr std::string_view ground_folder_prefix = ".talus-ground-";

std::filesystem::path beside(const std::filesystem::path& output) {
  return (std::filesystem::absolute(output) / "..").lexically_normal();
}

LoadedStudy by_way_of(const std::filesystem::path& output, const std::string& name,
                      const std::function<LoadedStudy(SharedGround*)>& load) {
  if (name.empty()) return load(nullptr);
  SharedGround shared(beside(output) / name);
  return load(&shared);
}

}  // namespace

// The name stands for the engine, the scenario and the list of tiles, so that no other study uses the folder.
std::string ground_folder_name(const Scenario& scenario, const std::filesystem::path& output) {
  const std::filesystem::path parent = beside(output);
  std::string all = format_scenario(scenario, parent) + std::string(engine_version());
  const double cells =
      on_behalf_of(scenario.source, "terrain.dem", [&] { return rough_cell_count(scenario.terrain); });
  std::error_code ignored;
  if (!is_long_array(static_cast<std::size_t>(std::min(cells, 1e15)) * sizeof(double)) ||
      (std::filesystem::exists(parent, ignored) && !may_write_in(parent)))
    return "";
  for (const std::filesystem::path& tile : tiles_of(scenario.terrain)) all += tile.filename().string() + "/";
  const Sha256 digest = sha256_of(all);
  return fmt::format("{}{:02x}", ground_folder_prefix, fmt::join(std::span(digest).first<8>(), ""));
}

LoadedStudy load_beside(const Scenario& scenario, const std::filesystem::path& output,
                        const std::string& name) {
  return by_way_of(output, name, [&](SharedGround* shared) { return load_study(scenario, {}, shared); });
}

MergeGround::~MergeGround() {
  if (is_leader_) remove_ground_folder(output_, name_);
}

LoadedStudy MergeGround::load(const Scenario& scenario, const std::string& simulated_by) {
  // The version of format 1 ran no regions.
  if (is_shared_ && simulated_by != format_1::version) name_ = ground_folder_name(scenario, output_);
  if (!name_.empty()) name_ += "-merge";
  return by_way_of(output_, name_,
                   [&](SharedGround* shared) { return load_as_run(scenario, simulated_by, shared); });
}

void remove_ground_folder(const std::filesystem::path& output, const std::string& name) {
  std::error_code ignored;
  if (name.starts_with(ground_folder_prefix) && name.find('/') == std::string::npos)
    std::filesystem::remove_all(beside(output) / name, ignored);
}

}  // namespace talus
