cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(exp_sub LANGUAGES ASC CXX)

add_executable(exp_sub main.asc)
target_link_libraries(exp_sub PRIVATE tiling_api platform)
