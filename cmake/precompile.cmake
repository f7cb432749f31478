# Parsing the libraries' headers takes longer than compiling most of our files, so it is done once.
# -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON builds without.
set(talus_common_headers <algorithm> <array> <cmath> <filesystem> <fstream> <functional> <map> <memory>
    <optional> <set> <span> <sstream> <string> <vector> <Eigen/Core> <Eigen/Geometry> <fmt/format.h>)

# Makes the target NAME, for others to take the common headers and the remaining arguments from.
function(talus_precompiled name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
  target_link_libraries(${name} PRIVATE talus_options Eigen3::Eigen fmt::fmt)
  target_precompile_headers(${name} PRIVATE ${talus_common_headers} ${ARGN})
endfunction()

talus_precompiled(talus_headers)
