# Installs the headers that kernels and C++ users include, with those that they include in turn.
file(GLOB_RECURSE pending RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/sim/ascendc/*.h ${PROJECT_SOURCE_DIR}/sim/abi/*.h)
list(APPEND pending models/memory.h sim/report/explain.h sim/report/format.h sim/runtime/session.h
  sim/runtime/wave_file.h sim/platform/npu.h)

set(installed)
while(pending)
  list(POP_FRONT pending header)
  if(header IN_LIST installed)
    continue()
  endif()
  list(APPEND installed ${header})
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES ${header} DESTINATION include/ascsim/${folder})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} includes REGEX "^#include \"(sim|models)/")
  list(TRANSFORM includes REPLACE "^#include \"([^\"]+)\".*" "\\1")
  list(APPEND pending ${includes})
endwhile()
