find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(ascsim PRIVATE ${sources})
target_link_libraries(ascsim PRIVATE PkgConfig::SystemC)
