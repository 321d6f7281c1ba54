// How a PyTorch binding queues a launch. Here the launch runs at once.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "sim/ascendc/torch_npu/csrc/core/npu/NPUStream.h"

namespace at_npu::native {

class OpCommand {
 public:
  static void RunOpApi(const std::string& name, const std::function<int()>& handler,
                       bool /*synchronize*/ = false) {
    TORCH_CHECK(handler, "ascsim does not model the built-in operator ", name,
                "; an OpCommand runs only with SetCustomHandler");
    const int status = handler();
    TORCH_CHECK(status == 0, name, " failed with the status ", status, ": ", aclGetRecentErrMsg());
  }
  static void RunOpApiV2(const std::string& name, const std::function<int()>& handler,
                         bool synchronize = false) {
    RunOpApi(name, handler, synchronize);
  }

  OpCommand& Name(std::string name) {
    name_ = std::move(name);
    return *this;
  }
  OpCommand& SetCustomHandler(std::function<int()> handler) {
    handler_ = std::move(handler);
    return *this;
  }
  void Run() const { RunOpApi(name_, handler_); }
  OpCommand& Sync() { return *this; }

  // These describe a built-in operator. They are declared so that a binding which also uses some
  // still builds.
  template <class... Arguments>
  OpCommand& Input(const Arguments&... /*arguments*/) {
    return *this;
  }
  template <class... Arguments>
  OpCommand& Output(const Arguments&... /*arguments*/) {
    return *this;
  }
  template <class Value>
  OpCommand& Attr(const std::string& /*name*/, const Value& /*value*/) {
    return *this;
  }

 private:
  std::string name_;
  std::function<int()> handler_;
};

}  // namespace at_npu::native
