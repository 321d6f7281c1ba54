// The host side of ScaleAdd, which computes y = scale * x + bias. The bias is optional.
#include <algorithm>

#include "log/log.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(ScaleAddTiling)
TILING_DATA_FIELD_DEF(uint32_t, length);
TILING_DATA_FIELD_DEF(uint32_t, tile);  // in elements
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ScaleAdd, ScaleAddTiling)

static ge::graphStatus PlanScaleAdd(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  const gert::StorageShape* bias = context->GetOptionalInputShape(1);
  OP_CHECK_IF(bias != nullptr && bias->GetStorageShape() != shape,
              OP_LOGE(context->GetNodeName(), "bias must have the shape of x"),
              return ge::GRAPH_FAILED);

  // A tile takes a sixteenth of UB.
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const uint32_t tile =
      ub_bytes / 16 / ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  const uint32_t length = shape.GetShapeSize();

  ScaleAddTiling tiling;
  tiling.set_length(length);
  tiling.set_tile(tile);
  tiling.set_scale(*context->GetAttrs()->GetFloat(0));
  gert::TilingData* data = context->GetRawTilingData();
  tiling.SaveToBuffer(data->GetData(), data->GetCapacity());
  data->SetDataSize(tiling.GetDataSize());

  context->SetBlockDim(std::min(platform.GetCoreNumAiv(), (length + tile - 1) / tile));
  context->SetTilingKey(bias != nullptr ? 1 : 0);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class ScaleAdd : public OpDef {
 public:
  explicit ScaleAdd(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> types = {ge::DT_FLOAT, ge::DT_FLOAT16};
    Input("x").ParamType(REQUIRED).DataType(types).FormatList({ge::FORMAT_ND}).AutoContiguous();
    Input("bias").ParamType(OPTIONAL).DataType(types).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType(types).FormatList({ge::FORMAT_ND}).AutoContiguous();
    Attr("scale").AttrType(OPTIONAL).Float(1);
    SetInferShape(InferShape);
    AICore().SetTiling(optiling::PlanScaleAdd);
    for (const char* chip : {"ascend910b", "ascend910_93", "ascend950"}) AICore().AddConfig(chip);
  }
};

OP_ADD(ScaleAdd);

}  // namespace ops
