include(${CMAKE_CURRENT_LIST_DIR}/talus-targets.cmake)
