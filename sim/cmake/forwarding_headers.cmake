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

set(kernel_api sim/ascendc/kernel_operator.h)
ascsim_forward_headers(${kernel_api}
  ascendc/basic_api/kernel_operator.h
  basic_api/kernel_operator.h
  adv_api/kernel_api.h
  impl/dav_c220/kernel_operator_reg_others_impl.h
  kernel_api.h
  lib/matmul_intf.h
  utils/debug/asc_assert.h
  utils/debug/asc_dump.h
  utils/debug/asc_printf.h
  utils/debug/asc_time.h)

# The basic API, by the paths of the older and the newer toolkits.
foreach(name
    basic_intf common cube_intf event log macros operator_intf operator_layout
    operator_tensor_trait prof_trace_intf reg struct_binary struct_data_copy struct_unary tensor
    tensor_impl tpipe tpipe_impl type utils utils_base vec_intf)
  ascsim_forward_headers(${kernel_api} kernel_${name}.h basic_api/kernel_${name}.h)
endforeach()
foreach(name
    atomic block_sync cache common data_copy determine_compute_sync dump_tensor fixpipe limits
    list_tensor mm proposal scalar set_atomic sys_var utils vec_bilinearinterpolation vec_binary
    vec_binary_scalar vec_brcb vec_cmpsel vec_createvecindex vec_duplicate vec_gather
    vec_gather_mask vec_mulcast vec_reduce vec_scatter vec_ternary_scalar vec_transpose vec_unary
    vec_vconv)
  ascsim_forward_headers(${kernel_api}
    kernel_operator_${name}_intf.h basic_api/kernel_operator_${name}_intf.h)
endforeach()

# The high-level API, likewise.
function(ascsim_forward_high_level family)
  foreach(name IN LISTS ARGN)
    ascsim_forward_headers(${kernel_api} adv_api/${family}/${name}.h lib/${family}/${name}.h)
  endforeach()
endfunction()
ascsim_forward_high_level(activation
  geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax softmaxflash softmaxflashv2
  softmaxflashv3 softmaxgrad swiglu swish)
ascsim_forward_high_level(filter dropout)
ascsim_forward_high_level(index arithprogression)
ascsim_forward_high_level(math
  acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc exp floor fmod
  frac hypot lgamma log power round sign sin sinh tan tanh trunc xor)
ascsim_forward_high_level(matmul constant_tiling matmul matmul_client matmul_config matmul_intf tiling)
ascsim_forward_high_level(matrix/matmul matmul tiling)
ascsim_forward_high_level(normalization
  batchnorm deepnorm groupnorm layernorm layernormgrad normalize rmsnorm welfordfinalize)
ascsim_forward_high_level(pad broadcast pad)
ascsim_forward_high_level(quantization ascend_antiquant ascend_dequant ascend_quant)
ascsim_forward_high_level(reduce mean reduce reduce_xor_sum sum)
ascsim_forward_high_level(select selectwithbytesmask)
ascsim_forward_high_level(sort sort topk)
ascsim_forward_high_level(transpose confusion_transpose transdata)
ascsim_forward_high_level(utils init_global_memory)

foreach(family
    addrreg datacopy gather_mask histograms maskreg membar pack vec_arange vec_binary
    vec_binary_scalar vec_cmpsel vec_duplicate vec_fused vec_interleave vec_reduce
    vec_ternary_scalar vec_unary vec_vconv)
  ascsim_forward_headers(${kernel_api} basic_api/reg_compute/kernel_reg_compute_${family}_intf.h)
endforeach()
ascsim_forward_headers(${kernel_api} basic_api/reg_compute/kernel_reg_compute_intf.h)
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
