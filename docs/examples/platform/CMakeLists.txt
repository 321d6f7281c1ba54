# A SystemC platform with an Ascend NPU in it. docs/systemc.md explains it.
#   cmake -S . -B build -DCMAKE_PREFIX_PATH="$(ascsim cmake-dir)"
#   cmake --build build && build/platform
cmake_minimum_required(VERSION 3.20)
find_package(ASC REQUIRED)
project(platform LANGUAGES ASC CXX)
find_package(ascsim 0.1 REQUIRED COMPONENTS systemc)

# The toolkit has a library that is called "platform", so the target needs another name.
add_executable(demo main.cpp ${ascsim_OPS_DIR}/index_select/index_select.asc)
set_target_properties(demo PROPERTIES OUTPUT_NAME platform)
target_include_directories(demo PRIVATE ${ascsim_OPS_DIR})
target_link_libraries(demo PRIVATE ascsim::systemc)
