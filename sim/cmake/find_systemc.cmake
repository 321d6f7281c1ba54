# Finds SystemC, both for ascsim's own build and for its users. A CMake installation of SystemC
# comes first, and then one that pkg-config knows. It sets ASCSIM_SYSTEMC_TARGET and
# ASCSIM_SYSTEMC_FOUND_VERSION, or leaves them empty.
set(ASCSIM_SYSTEMC_TARGET "")
set(ASCSIM_SYSTEMC_FOUND_VERSION "")
if(NOT TARGET SystemC::systemc)
  # The registry would offer any folder in which this user has ever built SystemC.
  find_package(SystemCLanguage CONFIG QUIET NO_CMAKE_PACKAGE_REGISTRY)
endif()
if(TARGET SystemC::systemc)
  set(ASCSIM_SYSTEMC_TARGET SystemC::systemc)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+\\.[0-9]+" ASCSIM_SYSTEMC_FOUND_VERSION
    "${SystemCLanguage_VERSION}")
else()
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(SystemC QUIET IMPORTED_TARGET GLOBAL systemc)
  endif()
  if(SystemC_FOUND)
    set(ASCSIM_SYSTEMC_TARGET PkgConfig::SystemC)
    string(REGEX MATCH "^[0-9]+\\.[0-9]+\\.[0-9]+" ASCSIM_SYSTEMC_FOUND_VERSION "${SystemC_VERSION}")
  endif()
endif()
