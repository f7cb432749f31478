cmake_minimum_required(VERSION 3.25)
project(talus VERSION 0.1.0 DESCRIPTION "A simulator of falling rocks" LANGUAGES C CXX)

option(TALUS_IO "Build the file formats and the program; without them only the physics is built" ON)
option(TALUS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TALUS_BENCHMARKS "Build the benchmarks" OFF)
option(TALUS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TALUS_LINT "Build the plugin that scripts/lint gives to clang-tidy" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/hot_path.cmake)
include(cmake/layers.cmake)
include(cmake/precompile.cmake)

talus_layer(core Eigen3::Eigen fmt::fmt PkgConfig::sleef)
talus_layer(geometry talus_core Qhull::qhull_r)
talus_layer(terrain talus_geometry)
talus_layer(dynamics talus_terrain hwy::hwy)
talus_hot_path(dynamics src/dynamics/kernels.cpp)
talus_layer(ensemble talus_dynamics TBB::tbb)
talus_layer(spheres talus_core hwy::hwy)

if(TALUS_IO)
  talus_layer(io talus_ensemble talus_spheres GDAL::GDAL assimp::assimp tomlplusplus::tomlplusplus
              nlohmann_json::nlohmann_json OpenSSL::Crypto)
  target_compile_definitions(talus_io PRIVATE TALUS_VERSION="${PROJECT_VERSION}")
  talus_embed(talus_io report src/io/report/report.html src/io/report/report.css src/io/report/report.js)
  talus_embed(talus_io box_report src/io/box/box_report.html src/io/box/box_report.css)
  add_subdirectory(app/cli)
endif()

if(TALUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(TALUS_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(TALUS_LINT)
  add_subdirectory(scripts/tidy)
endif()
