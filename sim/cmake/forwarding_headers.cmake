# Other projects include the toolkit's internal headers by name. Each name is installed as a header
# that includes the one in which ascsim declares the same things.
function(ascsim_forward_headers header)
  foreach(name IN LISTS ARGN)
    if(NOT EXISTS ${PROJECT_SOURCE_DIR}/sim/ascendc/${name})
      file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/forwarding/${name}
        CONTENT "// Made by sim/cmake/forwarding_headers.cmake.\n#include \"${header}\"\n")
      cmake_path(GET name PARENT_PATH folder)
      install(FILES ${PROJECT_BINARY_DIR}/forwarding/${name}
        DESTINATION include/ascsim/sim/ascendc/${folder})
    endif()
  endforeach()
endfunction()

ascsim_forward_headers(kernel_operator.h
  basic_api/kernel_basic_intf.h
  basic_api/kernel_vec_intf.h
  impl/dav_c220/kernel_operator_reg_others_impl.h
  kernel_basic_intf.h
  kernel_common.h
  kernel_log.h
  kernel_operator_intf.h
  kernel_operator_list_tensor_intf.h
  kernel_tensor.h
  kernel_tensor_impl.h
  kernel_tpipe.h
  kernel_type.h
  kernel_utils.h
  kernel_vec_intf.h
  lib/matmul_intf.h
  lib/matrix/matmul/tiling.h
  utils/debug/asc_assert.h
  utils/debug/asc_dump.h
  utils/debug/asc_printf.h)
foreach(family
    addrreg datacopy gather_mask histograms maskreg membar pack vec_arange vec_binary
    vec_binary_scalar vec_cmpsel vec_duplicate vec_fused vec_interleave vec_reduce
    vec_ternary_scalar vec_unary vec_vconv)
  ascsim_forward_headers(kernel_operator.h basic_api/reg_compute/kernel_reg_compute_${family}_intf.h)
endforeach()
ascsim_forward_headers(kernel_operator.h basic_api/reg_compute/kernel_reg_compute_intf.h)
ascsim_forward_headers(acl/acl.h acl/acl_base.h acl/acl_rt.h)

# A header that a release installed stays available under that name after it has moved.
function(ascsim_keep_header_name old_name new_name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/moved/${old_name}
    CONTENT "// Made by sim/cmake/forwarding_headers.cmake.\n#include \"${new_name}\"\n")
  cmake_path(GET old_name PARENT_PATH folder)
  install(FILES ${PROJECT_BINARY_DIR}/moved/${old_name} DESTINATION include/ascsim/${folder})
endfunction()

ascsim_keep_header_name(models/memory_sizes.h models/memory/memory_sizes.h)
ascsim_keep_header_name(sim/runtime/global_memory.h sim/machine/global_memory.h)
ascsim_keep_header_name(sim/runtime/mapping.h sim/support/mapping.h)
ascsim_keep_header_name(sim/runtime/range_set.h sim/support/range_set.h)
foreach(name assigned buffers copies debug given host refs reg reg_form reg_modes scalar sync system
    vector vector_call vector_high_level vector_move vector_reduce)
  ascsim_keep_header_name(sim/runtime/abi/${name}.h sim/abi/${name}.h)
endforeach()
