# What both kinds of device project need: ascsim-cc, the headers, and the toolkit's library names.
# This file is installed in lib/cmake/ascsim.
get_filename_component(ASCSIM_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

# From a wheel, the prefix is <environment>/lib/python3.x/site-packages/ascsim.
find_program(ASCSIM_CC ascsim-cc HINTS "${ASCSIM_PREFIX}/bin" "${ASCSIM_PREFIX}/../../../../bin")
if(NOT ASCSIM_CC)
  message(FATAL_ERROR "ascsim-cc was not found; put it on PATH or set ASCSIM_CC")
endif()

set(ASCSIM_INCLUDE_DIRS
  "${ASCSIM_PREFIX}/include/ascsim/sim/ascendc" "${ASCSIM_PREFIX}/include/ascsim")
include_directories(SYSTEM ${ASCSIM_INCLUDE_DIRS})

# One library stands for them all. python/ascsim/_toolchain/command_line.py has the same list.
foreach(ascsim_name IN ITEMS acl_rt ascendalog ascendc_runtime ascendcl ascend_dump c_sec
    error_manager graph_base mmpa platform profapi register runtime tiling_api unified_dlog
    nnopbase opapi torch_npu host_intf_pub)
  if(NOT TARGET ${ascsim_name})
    add_library(${ascsim_name} INTERFACE IMPORTED GLOBAL)
    set_target_properties(${ascsim_name} PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${ASCSIM_INCLUDE_DIRS}"
      INTERFACE_LINK_LIBRARIES "${ASCSIM_PREFIX}/lib/libascsim.so"
      # Also after the project is installed, which drops the run path that CMake adds.
      INTERFACE_LINK_OPTIONS "LINKER:-rpath,${ASCSIM_PREFIX}/lib")
  endif()
endforeach()
