# A project of a user of the C++ package. .ci/check-packages builds it against an installation.
cmake_minimum_required(VERSION 3.20)
find_package(ASC REQUIRED)
project(user LANGUAGES ASC CXX)
find_package(ascsim 0.1 REQUIRED)

add_executable(use_library use_library.cpp twice.asc)
target_link_libraries(use_library PRIVATE ascsim::ascsim)
