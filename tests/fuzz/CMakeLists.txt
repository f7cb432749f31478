# The fuzzer, which scripts/fuzz builds with clang. Only the readers are compiled again, with the sanitizers.
# What else they call comes from the libraries of the ordinary build in TALUS_BUILD.
cmake_minimum_required(VERSION 3.25)
project(talus_fuzz LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

set(TALUS_IO ON)
include(${root}/cmake/dependencies.cmake)

set(patterns formats/text/*.cpp formats/mesh/*_reader.cpp formats/mesh/formats.cpp formats/mesh/scan_damage.cpp
    formats/xyz/*.cpp formats/gis/markers.cpp formats/gis/statements.cpp formats/gis/sidecars.cpp
    formats/gis/ascii_grid.cpp formats/gis/csv_features.cpp formats/gis/raster.cpp formats/binary/*.cpp
    load/dem.cpp load/gridding/*.cpp load/surface/*.cpp load/shapes/*.cpp load/outline.cpp
    tools/import/tree_list.cpp run/shard.cpp run/format_1.cpp hazard/map_tile*.cpp hazard/log_histogram.cpp
    scenario/read.cpp scenario/overrides.cpp scenario/toml_limits.cpp)
list(TRANSFORM patterns PREPEND ${root}/src/)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
file(GLOB layers ${TALUS_BUILD}/libtalus_*.a)
list(JOIN layers "," layers)

add_executable(fuzz ${sources} ${root}/tests/readers/readers.cpp ${root}/tests/readers/fuzz_target.cpp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(fuzz PRIVATE -O1 -g1 -ffp-contract=off ${sanitizers})
target_compile_definitions(fuzz PRIVATE EIGEN_DONT_VECTORIZE EIGEN_NO_DEBUG _GLIBCXX_ASSERTIONS)
target_include_directories(fuzz PRIVATE ${root}/src ${root}/include ${RANDOM123_INCLUDE_DIR})
target_precompile_headers(fuzz PRIVATE <algorithm> <filesystem> <fstream> <map> <Eigen/Geometry> <fmt/format.h>)
# A library holds each folder as one object, and so the readers too. Those that are compiled here come first.
target_link_options(fuzz PRIVATE ${sanitizers} LINKER:--allow-multiple-definition)
target_link_libraries(fuzz PRIVATE $<LINK_GROUP:RESCAN,${layers}> Eigen3::Eigen fmt::fmt PkgConfig::sleef
                      Qhull::qhull_r hwy::hwy TBB::tbb GDAL::GDAL assimp::assimp tomlplusplus::tomlplusplus
                      OpenSSL::Crypto cereal::cereal nlohmann_json::nlohmann_json talus::wx_base PkgConfig::proj)
