# The other names under which an operator's host code includes ascsim's stand-in headers.
ascsim_forward_headers(sim/ascendc/graph/types.h graph/ge_error_codes.h graph/c_types.h)
ascsim_forward_headers(sim/ascendc/graph/tensor.h graph/ascend_string.h)
ascsim_forward_headers(sim/ascendc/exe_graph/runtime/shape.h exe_graph/runtime/storage_shape.h)
ascsim_forward_headers(sim/ascendc/exe_graph/runtime/tensor.h exe_graph/runtime/storage_format.h)
ascsim_forward_headers(sim/ascendc/exe_graph/runtime/runtime_attrs.h
  exe_graph/runtime/continuous_vector.h)
ascsim_forward_headers(sim/ascendc/exe_graph/runtime/infer_shape_context.h
  exe_graph/runtime/infer_datatype_context.h)
ascsim_forward_headers(sim/ascendc/exe_graph/runtime/tiling_context.h
  exe_graph/runtime/tiling_data.h exe_graph/runtime/tiling_parse_context.h)
ascsim_forward_headers(sim/ascendc/register/op_def.h
  register/op_config_registry.h register/op_def_registry.h)
ascsim_forward_headers(sim/ascendc/platform/platform_infos_def.h
  experiment/platform/platform/platform_infos_def.h platform/platform_info.h)
ascsim_forward_headers(sim/ascendc/tiling/platform/platform_ascendc.h platform/platform_ascendc.h)
foreach(folder tiling/matrix tiling/matmul lib/matmul adv_api/matmul)
  foreach(name bmm_tiling matmul_tiling matmul_tiling_base matmul_tilingdata)
    ascsim_forward_headers(sim/ascendc/matmul/host/tiling.h ${folder}/${name}.h)
  endforeach()
endforeach()
ascsim_forward_headers(sim/ascendc/log/log.h error/ops_error.h log/ops_log.h)
# Projects that include this one define their own logging macros.
ascsim_forward_headers(sim/ascendc/acl/acl.h toolchain/slog.h)

ascsim_forward_headers(sim/ascendc/aclnn/acl_meta.h aclnn/aclnn_base.h)
ascsim_forward_headers(sim/ascendc/acl/acl.h third_party/acl/inc/acl/acl.h
  third_party/acl/inc/acl/acl_base.h third_party/acl/inc/acl/acl_rt.h)
foreach(name
    aten/NPUNativeFunctions aten/mirror/NPUMemoryOverlap core/npu/DeviceUtils core/npu/NPUFormat
    core/npu/NPUFunctions core/npu/NPUGuard core/npu/NPUMacros framework/interface/EnvVariables
    framework/utils/CalcuOpUtil framework/utils/OpAdapter npu/Module)
  ascsim_forward_headers(sim/ascendc/torch_npu/csrc/framework/utils/OpPreparation.h
    torch_npu/csrc/${name}.h)
endforeach()
