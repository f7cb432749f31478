# A project of a user's, which scripts/check-install builds. With TALUS_URL it fetches Talus and builds it too.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(TALUS_URL)
  include(FetchContent)
  FetchContent_Declare(talus GIT_REPOSITORY ${TALUS_URL} GIT_TAG ${TALUS_TAG})
  FetchContent_MakeAvailable(talus)
else()
  find_package(talus 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE talus::talus)
