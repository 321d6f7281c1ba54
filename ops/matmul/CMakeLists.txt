cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(matmul LANGUAGES ASC CXX)

add_executable(matmul main.asc)
target_link_libraries(matmul PRIVATE tiling_api platform)
