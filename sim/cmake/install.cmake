# What an installation holds. The wheel and a C++ installation share one layout, and differ in
# the components: "python" (the module and the libraries that it needs) or "standalone".
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/forwarding_headers.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/public_headers.cmake)

install(TARGETS ascsim EXPORT ascsimTargets LIBRARY DESTINATION lib)
install(DIRECTORY ops models/chips DESTINATION share/ascsim)

install(EXPORT ascsimTargets NAMESPACE ascsim:: DESTINATION lib/cmake/ascsim)
write_basic_package_version_file(ascsimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
string(REGEX REPLACE "([0-9]+)\\.([0-9]+)\\.([0-9]+)" "\\1 * 10000 + \\2 * 100 + \\3" formula
  "${ASCSIM_SYSTEMC_VERSION}")
math(EXPR ASCSIM_SYSTEMC_VERSION_NUMBER "${formula}")
configure_file(sim/cmake/ascsimConfig.cmake.in ascsimConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ascsimConfig.cmake sim/cmake/find_systemc.cmake
  sim/cmake/toolkit.cmake
  ${PROJECT_BINARY_DIR}/ascsimConfigVersion.cmake DESTINATION lib/cmake/ascsim)
install(DIRECTORY sim/cmake/ASC DESTINATION lib/cmake)
install(FILES sim/cmake/ascendc.cmake DESTINATION tools/tikcpp/ascendc_kernel_cmake)

# pip provides ascsim-cc itself, so its builds install these only when asked for the component.
if(ASCSIM_PYTHON)
  set(unless_asked EXCLUDE_FROM_ALL)
endif()
install(PROGRAMS sim/cmake/ascsim-cc DESTINATION bin COMPONENT standalone ${unless_asked})
install(DIRECTORY python/ascsim/_toolchain DESTINATION libexec/ascsim
  COMPONENT standalone ${unless_asked} FILES_MATCHING PATTERN "*.py" PATTERN __pycache__ EXCLUDE)
