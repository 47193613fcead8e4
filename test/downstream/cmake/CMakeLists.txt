# A user's project. HOW is find_package, add_subdirectory or FetchContent.
cmake_minimum_required(VERSION 3.18)
project(client LANGUAGES CXX)

if(HOW STREQUAL "find_package")
  find_package(stan-math-gpu 1.0 REQUIRED)
elseif(HOW STREQUAL "add_subdirectory")
  add_subdirectory("${FROM}" stan-math-gpu)
else()
  include(FetchContent)
  FetchContent_Declare(stan-math-gpu GIT_REPOSITORY "${FROM}" GIT_TAG main)
  FetchContent_MakeAvailable(stan-math-gpu)
endif()

add_executable(client client.cpp)
target_link_libraries(client PRIVATE stan::math_gpu)
