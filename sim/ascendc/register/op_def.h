// An operator's prototype: its inputs, outputs, attributes, host functions and chips.
#pragma once

#include <deque>
#include <iostream>  // Host code expects it to come along.

#include "sim/ascendc/register/op_impl_registry.h"
#include "sim/ascendc/register/op_param_def.h"

namespace ge {
using std::string;  // NOLINT(misc-unused-using-decls): host code that opens ge relies on it
}

namespace ascsim::operators {

// Naming a member a second time gives the first. A deque keeps earlier references valid.
template <class Member>
Member& member_named(std::deque<Member>& members, const char* name) {
  for (Member& member : members) {
    if (member.name == name) return member;
  }
  return members.emplace_back(name);
}

class WithTensors {
 public:
  ops::OpParamDef& Input(const char* name) { return member_named(inputs_, name); }
  ops::OpParamDef& Output(const char* name) { return member_named(outputs_, name); }

 protected:
  std::vector<TensorDefinition> defined_inputs() const { return {inputs_.begin(), inputs_.end()}; }
  std::vector<TensorDefinition> defined_outputs() const {
    return {outputs_.begin(), outputs_.end()};
  }

 private:
  std::deque<ops::OpParamDef> inputs_;
  std::deque<ops::OpParamDef> outputs_;
};

}  // namespace ascsim::operators

namespace ops {

enum class FormatCheckOption { DEFAULT, STRICT };

class OpAICoreConfig : public ascsim::operators::WithTensors {
 public:
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*chip*/) {}

  // "opFile.value" names the kernel's file, and "opInterface.value" its function.
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    settings_[key] = value;
    return *this;
  }
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicCompileStaticFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicFormatFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicRankSupportFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicShapeSupportFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, NeedCheckSupportFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, PrecisionReduceFlag)

  ascsim::operators::ChipConfiguration configuration() const {
    return {defined_inputs(), defined_outputs(), settings_};
  }

 private:
  std::map<std::string, std::string> settings_;
};

class OpAICoreDef {
 public:
  explicit OpAICoreDef(const char* type) : type_(type) {}

  OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
    gert::OpImplRegisterV2(type_.c_str()).Tiling(function);
    return *this;
  }
  void AddConfig(const char* chip, const OpAICoreConfig& config = {}) {
    definition().configurations[chip] = config.configuration();
  }
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches) {
    definition().launches_when_empty = launches;
    return *this;
  }
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetCheckSupport)
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetOpSelectFormat)
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetOpSpecInfo)
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetOpSupportInfo)
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetParamGeneralize)

 private:
  ascsim::operators::OperatorDefinition& definition() {
    return ascsim::operators::registry().definitions[type_];
  }

  std::string type_;
};

class OpDef : public ascsim::operators::WithTensors {
 public:
  explicit OpDef(const char* type) : type_(type), core_(type) {}

  OpAttrDef& Attr(const char* name) { return ascsim::operators::member_named(attributes_, name); }
  OpAICoreDef& AICore() { return core_; }
  OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
    gert::OpImplRegisterV2(type_.c_str()).InferShape(function);
    return *this;
  }
  OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
    gert::OpImplRegisterV2(type_.c_str()).InferDataType(function);
    return *this;
  }
  ASCSIM_WITHOUT_EFFECT(OpDef, Comment)
  ASCSIM_WITHOUT_EFFECT(OpDef, EnableFallBack)
  ASCSIM_WITHOUT_EFFECT(OpDef, FormatMatchMode)
  ASCSIM_WITHOUT_EFFECT(OpDef, SetInferShapeRange)

  bool register_prototype() const {
    ascsim::operators::OperatorDefinition& entry = ascsim::operators::registry().definitions[type_];
    entry.has_prototype = true;
    entry.inputs = defined_inputs();
    entry.outputs = defined_outputs();
    entry.attributes.assign(attributes_.begin(), attributes_.end());
    return true;
  }

 private:
  std::string type_;
  OpAICoreDef core_;
  std::deque<OpAttrDef> attributes_;
};

}  // namespace ops

#define OP_ADD(type, ...) ASCSIM_REGISTRATION = type(#type).register_prototype()

// A configuration that the prototype itself adds for the same chip takes precedence.
#define REGISTER_OP_AICORE_CONFIG(type, chip, ...)                                                 \
  ASCSIM_REGISTRATION = ::ascsim::operators::registry().definitions[#type].configurations.emplace( \
      #chip, (__VA_ARGS__)().configuration())
