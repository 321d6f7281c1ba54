find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})
target_link_libraries(_core PRIVATE ascsim Boost::headers)
target_compile_options(_core PRIVATE -O1)  # glue only, and much quicker to build
# As one unit, it parses pybind11 only once.
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/lib" UNITY_BUILD ON)
install(TARGETS _core LIBRARY DESTINATION . COMPONENT python)

add_custom_target(python_package DEPENDS ascsim _core)

# A wheel carries the shared libraries that a machine with only a C++ compiler lacks.
install(CODE "set(simulator \"$<TARGET_FILE:ascsim>\")" COMPONENT python)
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES "${simulator}" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_INCLUDE_REGEXES "^lib(systemc|fmt|tomlplusplus|boost)" PRE_EXCLUDE_REGEXES ".")
  foreach(library IN LISTS libraries)  # a wheel holds no links
    file(REAL_PATH "${library}" content)
    cmake_path(GET library FILENAME name)
    file(INSTALL "${content}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib" TYPE FILE RENAME "${name}")
  endforeach()
]] COMPONENT python)
