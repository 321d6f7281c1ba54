find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

# The chip files are compiled in, so that the library needs no data folder.
file(GLOB_RECURSE chip_files CONFIGURE_DEPENDS chips/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${chip_files})
set(CHIP_ROWS "")
foreach(path IN LISTS chip_files)
  cmake_path(GET path STEM name)
  file(READ ${path} text)
  if(path MATCHES "/arch/[^/]*$")
    set(is_sku false)
  else()
    set(is_sku true)
  endif()
  string(APPEND CHIP_ROWS "{\"${name}\", ${is_sku}, R\"toml(${text})toml\"},\n")
endforeach()
configure_file(config/embedded_chips.cpp.in embedded_chips.cpp @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(ascsim PRIVATE ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_chips.cpp)
target_include_directories(ascsim SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR})
target_link_libraries(ascsim PRIVATE PkgConfig::SystemC)

# SystemC checks at link time that its users and itself were built for one C++ standard.
set(ASCSIM_SYSTEMC_CPLUSPLUS 201703L CACHE STRING "The value of __cplusplus that built SystemC")
target_compile_definitions(PkgConfig::SystemC INTERFACE SC_CPLUSPLUS=${ASCSIM_SYSTEMC_CPLUSPLUS})
