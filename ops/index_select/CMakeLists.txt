cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(index_select LANGUAGES ASC CXX)

add_executable(index_select main.asc)
target_link_libraries(index_select PRIVATE tiling_api platform)
