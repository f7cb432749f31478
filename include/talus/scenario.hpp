#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "talus/box.hpp"

/// A scenario as plain structs, one for each table of the TOML file and with the same names, units and
/// defaults. docs/scenario.md explains every key. An empty string or path means that the key is not given.
namespace talus {

enum class Mode : std::uint8_t { ensemble, box };
enum class Integrator : std::uint8_t { exact };

struct SimulationSpec {
  Mode mode = Mode::ensemble;
  double duration = 300;          ///< s
  std::optional<double> gravity;  ///< m/s2, downwards; 9.81, and 0 in a box
  Integrator integrator = Integrator::exact;
  double step = 0.002;  ///< s
};

enum class Landform : std::uint8_t { plane, mountain };

/// Needs either `dem` or `generate`.
struct TerrainSpec {
  std::filesystem::path dem;

  std::optional<Landform> generate;
  std::optional<std::array<double, 2>> size;  ///< m, between the outermost cell centres
  std::optional<double> cell;                 ///< m
  std::optional<double> slope;                ///< degrees; a plane's
  std::optional<double> aspect;               ///< degrees clockwise from north; a plane's
  std::optional<std::uint64_t> seed;          ///< a mountain's

  std::string ground = "medium";
  std::filesystem::path zones;
  std::string zones_layer;
  std::string zones_attribute;                ///< the polygons' attribute that names the class; "ground"
  std::string zones_ground;                   ///< one class for all polygons, in place of an attribute
  std::map<std::int64_t, std::string> codes;  ///< the class of each value of a raster or an attribute
};

enum class GroundLaw : std::uint8_t { coulomb, slip };

/// A class of ground of the user's own. What is not given comes from `base`.
struct GroundSpec {
  std::string base;
  std::optional<GroundLaw> law;
  std::optional<double> restitution;
  std::optional<double> friction;
  std::optional<double> mu_min;
  std::optional<double> mu_max;
  std::optional<double> beta;   ///< 1/s
  std::optional<double> kappa;  ///< 1/m
  std::optional<double> drag;   ///< 1/s
  std::optional<double> rolling_resistance;
};

enum class VolumeDistribution : std::uint8_t {
  fixed,      ///< `value`
  uniform,    ///< even from `min` to `max`
  lognormal,  ///< `median` and `sigma`, cut off at `min` and `max`
  power,      ///< the share of rocks above a volume V falls as V^-exponent, from `min` and cut off at `max`
};

/// How the volumes of a kind of rock are drawn, in m3.
struct VolumeSpec {
  VolumeDistribution distribution = VolumeDistribution::fixed;
  double value = 1;
  double min = 0;
  double max = std::numeric_limits<double>::infinity();
  double median = 1;
  double sigma = 0.5;  ///< the standard deviation of the volume's natural logarithm
  double exponent = 1;
};

enum class RockShape : std::uint8_t { boulder, sphere, box, ellipsoid, eota };
enum class Collision : std::uint8_t { hull, sphere };

/// With neither `mesh` nor `shape` it is a boulder. A shape with no `radius`, `size` or `volume` has 1 m3.
struct RockSpec {
  std::string name;  ///< the mesh's or the shape's, if not given

  std::filesystem::path mesh;
  std::string units;  ///< the mesh's: "m", "cm", "mm", "km", "ft" or "in"; the file's own, or else metres
  std::string up;     ///< the mesh's upward axis: "x", "y" or "z"; the file's own, or else z

  std::optional<RockShape> shape;
  std::optional<double> radius;               ///< m; a sphere's
  std::optional<std::array<double, 3>> size;  ///< m; full lengths along the body's x, y and z
  std::uint64_t seed = 1;                     ///< which boulder

  std::optional<VolumeSpec> volume;  ///< without it, every rock has the size of the mesh or the shape
  double density = 2700;             ///< kg/m3
  Collision collision = Collision::hull;
  double hull_tolerance = 0.01;  ///< a share of the rock's greatest dimension
  double restitution = 0.3;      ///< against other rocks
  double friction = 0.6;         ///< against other rocks
};

/// Needs one of `point`, `file` and `slope_above`.
struct ReleaseSpec {
  std::vector<double> point;  ///< x and y, or x, y and the z of the centre of mass
  std::filesystem::path file;
  std::string layer;
  std::optional<double> slope_above;  ///< degrees

  std::optional<double> height;  ///< m: the fall until the rock first touches; 1 unless `point` has a z
  std::string rock;              ///< all rocks in equal shares, if not given
  std::uint64_t count = 1000;
  std::array<double, 3> velocity{};                  ///< m/s
  std::array<double, 3> spin{};                      ///< rad/s, about the map's axes
  std::optional<std::array<double, 4>> orientation;  ///< w, x, y, z; random if not given
};

/// [box]. With none of `count`, `balls` and `start_file`, it has 4000 balls.
struct BoxTable : BoxSpec {
  std::filesystem::path start_file;  ///< extended XYZ; the key `start`, where that is no arrangement
};

struct OutputSpec {
  static constexpr std::uint64_t all = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t trajectories = 100;     ///< how many rocks are kept in full, or `all`
  double interval = 0.1;                ///< s
  std::optional<std::uint64_t> frames;  ///< of a box, spread evenly over the run; 0
};

/// Where a scenario came from, so that a message can point there. It never changes a result.
struct ScenarioSource {
  std::filesystem::path file;
  /// From a key, such as "release.0.count", to its place, such as "study.toml:12".
  std::map<std::string, std::string> places;
};

/// Relative paths in it start from the working directory; read_scenario() has seen to that.
struct Scenario {
  std::string title;  ///< the report's heading
  std::uint64_t seed = 1;
  SimulationSpec simulation;
  TerrainSpec terrain;
  std::map<std::string, GroundSpec> grounds;
  std::vector<RockSpec> rocks;  ///< one boulder of 1 m3, if empty
  std::vector<ReleaseSpec> releases;
  BoxTable box;  ///< in mode "box", in place of the terrain, grounds, rocks and releases
  OutputSpec output;
  ScenarioSource source;
};

/// Reads a TOML file. Each override is KEY=VALUE, such as "release.0.count=50". Throws an InputError.
Scenario read_scenario(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

/// The scenario as TOML, with every default written out and with paths that hold for a file in `folder`.
/// Throws an InputError.
std::string format_scenario(const Scenario& scenario, const std::filesystem::path& folder = ".");

}  // namespace talus
