# scripts/bench-box runs these.
add_executable(box_speed box_speed.cpp)
target_link_libraries(box_speed PRIVATE talus_spheres)

add_executable(queue_speed queue_speed.cpp)
target_link_libraries(queue_speed PRIVATE talus_core)
