file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(talus_cli ${sources})
set_target_properties(talus_cli PROPERTIES OUTPUT_NAME talus)
target_link_libraries(talus_cli PRIVATE talus_io CLI11::CLI11)
