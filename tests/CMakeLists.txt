find_package(GTest REQUIRED)
set(timeout_s 300)
if(CMAKE_CROSSCOMPILING)
  set(timeout_s 1800)  # under emulation
endif()

# One executable, test_<name>, from the *_test.cpp files of a folder.
function(ascsim_add_test name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE ascsim GTest::gtest_main GTest::gmock)
  target_compile_options(test_${name} PRIVATE -O0 ${ARGN})  # tests take longer to build than to run
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON)  # GoogleTest is parsed only once
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${timeout_s})
endfunction()

# Compiles Ascend C sources, launches and all, into the test `name`. Call their host functions
# while an ascsim::Session lives. They use the build's flags, so sanitizers cover them.
#   ascsim_add_kernels(ops_2201 ARCH 2201 SOURCES a.asc ... [DEFINES NAME=VALUE ...])
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
file(GLOB_RECURSE toolchain ${PROJECT_SOURCE_DIR}/python/ascsim/_toolchain/*.py)
function(ascsim_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" ARCH "SOURCES;DEFINES")
  if(NOT TARGET test_${name})
    return()
  endif()
  list(TRANSFORM arg_DEFINES PREPEND -D)
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source ${source} ABSOLUTE)
    file(RELATIVE_PATH stem ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER "${name}_${stem}${arg_DEFINES}" stem)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
    add_custom_command(OUTPUT ${output}
      COMMAND Python::Interpreter -B -m _toolchain.translate ${CMAKE_CXX_COMPILER}
        ${PROJECT_SOURCE_DIR} ${arg_ARCH} ${source} ${output} ${arg_DEFINES}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/python/ascsim
      DEPENDS ${source} ${toolchain}
      DEPFILE ${output}.d
      VERBATIM)
    add_library(${stem} OBJECT ${output})
    set_target_properties(${stem} PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(${stem} PRIVATE -O0 -Wno-unknown-pragmas)
    target_link_libraries(test_${name} PRIVATE ${stem})
  endforeach()
endfunction()

ascsim_add_test(isa isa)
ascsim_add_test(check check)
ascsim_add_test(report report)
ascsim_add_test(models models)
target_link_libraries(test_models PRIVATE ascsim_systemc)
ascsim_add_test(platform platform)
target_link_libraries(test_platform PRIVATE ascsim_systemc)
ascsim_add_kernels(platform ARCH 2201 SOURCES platform/kernels.asc)
ascsim_add_test(coverage coverage "-DASCSIM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
ascsim_add_test(runtime runtime -D__NPU_ARCH__=2201)
ascsim_add_test(ops_2201 ops -D__NPU_ARCH__=2201)
ascsim_add_test(ops_3510 ops -D__NPU_ARCH__=3510)
foreach(arch 2201 3510)
  ascsim_add_kernels(ops_${arch} ARCH ${arch} SOURCES
    ../ops/index_select/index_select.asc ../ops/exp_sub/exp_sub.asc ../ops/exp_sub/softmax.asc
    ../ops/sort/sort.asc)
endforeach()

# For aarch64/compare_hosts.py, which runs it on two hosts.
add_executable(print_lanes EXCLUDE_FROM_ALL aarch64/print_lanes.cpp)
target_link_libraries(print_lanes PRIVATE ascsim)
