add_subdirectory(ensemble)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/box/CMakeLists.txt)
  add_subdirectory(box)
endif()
