// Two operators that use what docs/examples/scale_add does not.
#include <iostream>
#include <stdexcept>

#include "../op_kernel/keep_above_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(ProbeLists)
TILING_DATA_FIELD_DEF(uint8_t, flags);
TILING_DATA_FIELD_DEF_ARR(float, 1 + 2, weights);
TILING_DATA_FIELD_DEF(int64_t, rows);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(ProbeTiling)
TILING_DATA_FIELD_DEF(uint16_t, letters);
TILING_DATA_FIELD_DEF_STRUCT(ProbeLists, lists);
TILING_DATA_FIELD_DEF(uint32_t, slot);
TILING_DATA_FIELD_DEF(uint32_t, cores);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Probe, ProbeTiling)

struct ProbeFacts {
  uint32_t cores;
};

ge::graphStatus PrepareProbe(gert::TilingParseContext* context) {
  context->GetCompiledInfo<ProbeFacts>()->cores = context->GetPlatformInfo()->GetCoreNum();
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Misbehave(const std::string& how, gert::TilingContext* context) {
  if (how == "log") {
    std::cout << "printed \xff\n";
    OP_LOGD(context, "hidden");
    OP_LOGE(context, "%d is too many", 7);
    return ge::GRAPH_FAILED;
  }
  if (how == "throw") throw std::runtime_error("out of ideas");
  if (how == "null") return context->GetInputShape(5)->GetStorageShape().GetDimNum();
  if (how == "data") return *context->GetInputTensor(0)->GetData<float>();
  if (how == "abort") std::abort();
  if (how == "chat") std::printf("all is well\n");
  if (how != "idle") context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus PlanProbe(gert::TilingContext* context) {
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  ProbeTiling tiling;
  tiling.set_letters(std::strlen(attributes.GetStr(0)));
  const auto* flags = attributes.GetAttrPointer<gert::TypedContinuousVector<bool>>(1);
  for (size_t at = 0; at < flags->GetSize(); ++at) tiling.lists.flags |= flags->GetData()[at] << at;
  tiling.lists.set_weights(attributes.GetListFloat(2)->GetData());
  const gert::ContinuousVectorVector& rows = *attributes.GetListListInt(3);
  for (size_t at = 0; at < rows.GetSize(); ++at) {
    const auto* row = static_cast<const int64_t*>(rows.Get(at)->GetData());
    tiling.lists.rows += row[rows.Get(at)->GetSize() - 1];
  }
  tiling.set_slot(attributes.GetListInt(4)->GetSize());
  tiling.set_cores(context->GetCompileInfo<ProbeFacts>()->cores);
  context->GetRawTilingData()->Append(tiling);
  context->GetWorkspaceSizes(1)[0] = (16 << 20) + 1024;
  context->SetNeedAtomic(true);
  return Misbehave(attributes.GetStr(0), context);
}

IMPL_OP_OPTILING(Probe).Tiling(PlanProbe).TilingParse<ProbeFacts>(PrepareProbe);

ge::graphStatus PlanKeepAbove(gert::TilingContext* context) {
  context->GetTilingData<KeepAboveTiling>()->threshold =
      *context->GetRequiredInputTensor(1)->GetData<int64_t>();
  ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(),
                        *context->GetAttrs()->GetInt(0), *context->GetAttrs()->GetBool(1));
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class Probe : public OpDef {
 public:
  explicit Probe(const char* name) : OpDef(name) {
    Input("total").DataTypeList({ge::DT_FLOAT});
    Input("extra").ParamType(OPTIONAL).DataType({ge::DT_INT64, ge::DT_BF16}).Scalar().Version(1);
    Output("total").DataTypeList({ge::DT_FLOAT});
    Output("marks").DataType({ge::DT_INT32, ge::DT_INT32}).InitValue({ScalarType::INT32, 50000});
    Attr("how").AttrType(OPTIONAL).String("well");
    Attr("flags").AttrType(OPTIONAL).ListBool({true, false, true});
    Attr("weights").AttrType(OPTIONAL).ListFloat({0.25, 0.5, 0.75});
    Attr("rows").AttrType(OPTIONAL).ListListInt({{1, 2}, {30}}).Version(1);
    Attr("axes").AttrType(REQUIRED).ListInt();
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Probe);

ge::graphStatus InferKeepAbove(gert::InferShapeContext* context) {
  int64_t most = 0;
  for (size_t at = 0; context->GetDynamicInputShape(0, at) != nullptr; ++at) {
    most += context->GetDynamicInputShape(0, at)->GetShapeSize();
  }
  *context->GetOutputShape(0) = {most};
  return ge::GRAPH_SUCCESS;
}

class KeepAbove : public OpDef {
 public:
  explicit KeepAbove(const char* name) : OpDef(name) {
    Input("parts").ParamType(DYNAMIC).DataType({ge::DT_INT32, ge::DT_INT64});
    Input("threshold").DataTypeList({ge::DT_INT64}).ValueDepend(REQUIRED);
    Output("kept").Follow("parts", FollowType::DTYPE).OutputShapeDependOnCompute();
    Attr("step").Int();
    Attr("negate").AttrType(OPTIONAL).Bool(false);
    SetInferShape(InferKeepAbove).AICore().SetTiling(optiling::PlanKeepAbove);
  }
};
OP_ADD(KeepAbove);

}  // namespace ops
