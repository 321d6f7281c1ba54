cmake_minimum_required(VERSION 3.22)
project(ascsim VERSION 0.1.0 LANGUAGES CXX)

option(ASCSIM_PYTHON "Build the Python module; pip turns this on" OFF)
option(ASCSIM_TESTS "Build the C++ tests" OFF)
set(ASCSIM_SANITIZE OFF CACHE STRING "ON for ASan and UBSan, or 'thread' for ThreadSanitizer")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Results have the same bits on every host, so nothing is contracted into a fused multiply-add.
# Kernels view one UB as many types.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-strict-aliasing)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # As on x86-64. g++ would also note each argument that its versions before 10 passed otherwise.
  add_compile_options(-fsigned-char -Wno-psabi)
  # Or Boost includes <arm_neon.h>, whose float16_t and bfloat16_t clash with those of Ascend C.
  add_compile_options(-U__ARM_NEON)
endif()
if(ASCSIM_SANITIZE STREQUAL thread)
  add_compile_options(-O0 -g1 -fsanitize=thread)  # its tests are short, so the build takes longest
  add_link_options(-fsanitize=thread)
elseif(ASCSIM_SANITIZE)
  # With -Og, and with checks as calls rather than inline, the build takes about half as long.
  add_compile_options(-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
    $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
  add_link_options(-fsanitize=address,undefined)
endif()

add_library(ascsim SHARED)
add_library(ascsim::ascsim ALIAS ascsim)
target_include_directories(ascsim PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim/ascendc>
  $<INSTALL_INTERFACE:include/ascsim>
  $<INSTALL_INTERFACE:include/ascsim/sim/ascendc>)
target_compile_features(ascsim PUBLIC cxx_std_20)
target_compile_options(ascsim PRIVATE -fno-semantic-interposition -fno-math-errno)
# Every API call fills small structs and reads them at once. By default g++ merges such reads into
# wider ones, which must wait for the stores, and clears the structs with a slow string instruction.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(ascsim PRIVATE -fno-tree-slp-vectorize)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(ascsim PRIVATE -mmemset-strategy=vector_loop:256:noalign,libcall:-1:noalign)
  endif()
endif()
target_link_options(ascsim PRIVATE -Wl,-Bsymbolic-functions)
set_target_properties(ascsim PROPERTIES
  INSTALL_RPATH "$ORIGIN"
  VISIBILITY_INLINES_HIDDEN ON)

find_package(fmt REQUIRED)
target_link_libraries(ascsim PRIVATE fmt::fmt)

add_subdirectory(sim)
add_subdirectory(models)

# Most of a source's compile time goes to its headers, so each folder is compiled as one unit.
set_target_properties(ascsim PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(library_sources ascsim SOURCES)
foreach(source IN LISTS library_sources)
  get_filename_component(folder "${source}" DIRECTORY)
  string(REPLACE "${PROJECT_SOURCE_DIR}/" "" folder "${folder}")
  string(REPLACE "${PROJECT_BINARY_DIR}/" "" folder "${folder}")
  string(MAKE_C_IDENTIFIER "${folder}" group)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
endforeach()

if(ASCSIM_PYTHON)
  add_subdirectory(python)
endif()
if(ASCSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(sim/cmake/install.cmake)
