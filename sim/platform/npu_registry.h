// The NPUs of the platform, and which one each process has chosen with aclrtSetDevice.
#pragma once

#include <map>
#include <systemc>

#include "sim/host/device_selector.h"

namespace ascsim::platform {

class NpuRegistry final : public DeviceSelector {
 public:
  static NpuRegistry& instance() {
    static NpuRegistry& registry = *new NpuRegistry;  // an Npu may be a static too
    return registry;
  }

  // Returns the device's number.
  int add(Session& session) {
    const int device = devices_.empty() ? 0 : devices_.rbegin()->first + 1;
    devices_[device] = &session;
    active() = this;
    return device;
  }
  void remove(int device) {
    devices_.erase(device);
    std::erase_if(chosen_, [&](const auto& choice) { return choice.second == device; });
    if (devices_.empty()) active() = nullptr;
  }

  int device_count() const override { return static_cast<int>(devices_.size()); }
  bool select(int device) override {
    if (!devices_.contains(device)) return false;
    std::erase_if(chosen_, [](const auto& choice) { return choice.first.terminated(); });
    chosen_[caller()] = device;
    return true;
  }
  int selected() const override {
    const auto choice = chosen_.find(caller());
    return choice != chosen_.end() ? choice->second : devices_.begin()->first;
  }
  Session& session() const override { return *devices_.at(selected()); }

 private:
  // An invalid handle stands for sc_main.
  static sc_core::sc_process_handle caller() {
    const bool in_process = sc_core::sc_get_status() == sc_core::SC_RUNNING;
    return in_process ? sc_core::sc_get_current_process_handle() : sc_core::sc_process_handle();
  }

  std::map<int, Session*> devices_;
  std::map<sc_core::sc_process_handle, int> chosen_;
};

}  // namespace ascsim::platform
