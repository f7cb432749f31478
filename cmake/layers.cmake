include(${CMAKE_CURRENT_LIST_DIR}/unity.cmake)

# What every target of ours is compiled with.
add_library(talus_options INTERFACE)
target_include_directories(talus_options INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(talus_options SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})
target_compile_options(talus_options INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                       -Wno-sign-conversion -Wno-missing-field-initializers -fno-math-errno)
# Results are the same on every CPU: no fused multiply-add, and no sums reordered by Eigen.
target_compile_options(talus_options INTERFACE -ffp-contract=off)
target_compile_definitions(talus_options INTERFACE EIGEN_DONT_VECTORIZE)
# Eigen is very slow unless it is optimised, so that is done even where no build type is set.
target_compile_options(talus_options INTERFACE "$<$<CONFIG:>:-O2;-DNDEBUG>")
# The same objects go into the program and into the shared library.
target_compile_options(talus_options INTERFACE -fPIC -fno-semantic-interposition)
if(TALUS_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(talus_options INTERFACE ${sanitizers})
  target_compile_definitions(talus_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(talus_options INTERFACE ${sanitizers})
endif()

# Makes src/NAME the target talus_NAME, which links the remaining arguments. Its headers are reached through
# a folder that holds this layer alone, so including a layer that is not linked fails to build.
function(talus_layer name)
  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  set(include_root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${folder} ${include_root}/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(talus_${name} STATIC ${sources})
  talus_by_folder(talus_${name})
  set_property(DIRECTORY APPEND PROPERTY TALUS_LAYERS talus_${name})
  target_include_directories(talus_${name} PUBLIC ${include_root})
  target_link_libraries(talus_${name} PUBLIC talus_options ${ARGN})
  target_precompile_headers(talus_${name} REUSE_FROM talus_headers)
endfunction()
