# talus::talus, which other projects link. It is one shared library with every layer in it, so that they need
# only our headers, and none of the libraries that we build on.
include(GNUInstallDirs)

get_property(layers DIRECTORY PROPERTY TALUS_LAYERS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(talus_library SHARED ${objects})
add_library(talus::talus ALIAS talus_library)
target_link_libraries(talus_library PRIVATE ${layers})
target_include_directories(talus_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(talus_library PUBLIC cxx_std_20)

# A user's own copies of inline functions, ours or Eigen's, may be compiled to round differently. They must not
# take the place of those in the library.
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(talus_library PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions,--no-undefined)
set_target_properties(talus_library PROPERTIES
  OUTPUT_NAME talus EXPORT_NAME talus LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
