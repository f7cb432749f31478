#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/math.hpp"
#include "formats/gis/georeference.hpp"
#include "scene/scene.hpp"
#include "talus/study.hpp"
#include "terrain/release_spread.hpp"

namespace talus {

struct InputFile {
  std::string key;   ///< the scenario's key, such as "terrain.dem"
  std::string name;  ///< the file's name without its folder
  std::filesystem::path path;
  std::string sha256;
  bool is_linked = false;  ///< it was found only through another input

  template <class Archive>
  void serialize(Archive& archive) {
    std::string text = path.string();
    archive(key, name, text, sha256, is_linked);
    path = text;
  }
};

InputFile input_file(const std::string& key, const std::filesystem::path& path);

/// Appends the files, and those that they refer to.
void list_inputs(const std::string& key, std::span<const std::filesystem::path> files,
                 std::vector<InputFile>& inputs);

/// Where a forest stands, in the local frame. The scene keeps its stems, but not its outline.
struct ForestOutline {
  std::vector<Polyline> rings;
  std::vector<Vec2> trees;  ///< a sample, where single trees are listed
};

/// Facts for a person to read, each with a short heading.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// A scenario with all its files read.
struct LoadedStudy {
  Scene scene;
  Scenario scenario;  ///< with its defaults filled in, and the values of every class that it uses
  Georeference georeference;
  std::vector<InputFile> inputs;
  Warnings warnings;
  std::string simulated_by = version();  ///< another version where shards that it made are merged

  std::vector<RockSpec> shapes;  ///< what each of Scene::rocks was made from
  /// Where each release's rocks start, such as "over 5120 m2 of surface within cliff.gpkg".
  std::vector<std::string> release_sites;
  std::vector<ForestOutline> forests;
  Facts cover_facts;  ///< one for each forest and barrier

  void add_inputs(const std::string& key, std::span<const std::filesystem::path> files) {
    list_inputs(key, files, inputs);
  }
};

struct TerrainSurvey {
  explicit TerrainSurvey(const Scene& scene);

  double lowest = infinity;  ///< m
  double highest = -infinity;
  std::uint64_t holes = 0;                  ///< cells without a height
  std::vector<std::uint64_t> ground_cells;  ///< the other cells, counted for each of Scene::grounds
};

class SharedGround;

/// Checks the scenario and reads its files. Throws an InputError for any fault in either. A rock whose
/// `mesh` is a name among `meshes` takes that closed, outward-facing mesh in place of a file.
LoadedStudy load_study(const Scenario& scenario, const std::map<std::string, Mesh>& meshes = {},
                       SharedGround* shared = nullptr);

/// Loads a scenario as it was meant by the version of Talus that ran it.
LoadedStudy load_as_run(const Scenario& scenario, const std::string& simulated_by,
                        SharedGround* shared = nullptr);

/// What the terminal and the report say if rocks meet ground that the scenario does not name. Empty
/// otherwise.
std::string assumed_ground_notice(const LoadedStudy& study);

}  // namespace talus
