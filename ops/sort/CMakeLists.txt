cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(sort LANGUAGES ASC CXX)

add_executable(sort main.asc)
target_link_libraries(sort PRIVATE tiling_api platform)
