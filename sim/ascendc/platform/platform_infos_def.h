// The older way for a tiling function to ask about the chip. The answers follow the simulated chip.
#pragma once

#include <map>
#include <string>

#include "sim/ascendc/tiling/platform/platform_ascendc.h"

namespace fe {

using LocalMemType = platform_ascendc::CoreMemType;

class PlatFormInfos {
 public:
  std::uint32_t GetCoreNum() const { return platform_.GetCoreNum(); }
  std::uint32_t GetCoreNumByType(const std::string& type) const {
    return type == "VectorCore" ? platform_.GetCoreNumAiv() : platform_.GetCoreNumAic();
  }
  void GetLocalMemSize(LocalMemType type, std::uint64_t& bytes) const {
    platform_.GetCoreMemSize(type, bytes);
  }

  // Returns false for a key that it does not know.
  bool GetPlatformRes(const std::string& /*section*/, const std::string& key,
                      std::string& value) const {
    const ascsim::abi::Platform chip = ascsim::abi::platform();
    if (key == "Short_SoC_version") {
      value = chip.arch == ascsim::Arch::dav_3510 ? "Ascend950" : "Ascend910B";
    } else if (key == "NpuArch") {
      value = std::to_string(static_cast<int>(chip.arch));
    } else if (key == "ai_core_cnt" || key == "cube_core_cnt") {
      value = std::to_string(platform_.GetCoreNumAic());
    } else if (key == "vector_core_cnt") {
      value = std::to_string(chip.core_count);
    } else {
      const std::map<std::string, std::int64_t> sizes = {
          {"ub_size", chip.ub_bytes},        {"l2_size", chip.l2_bytes},
          {"l1_size", chip.l1_bytes},        {"l0_a_size", chip.l0a_bytes},
          {"l0_b_size", chip.l0b_bytes},     {"l0_c_size", chip.l0c_bytes},
          {"bt_size", chip.bias_table_bytes}};
      if (sizes.count(key) == 0) return false;
      value = std::to_string(sizes.at(key));
    }
    return true;
  }
  bool GetPlatformResWithLock(const std::string& section, const std::string& key,
                              std::string& value) const {
    return GetPlatformRes(section, key, value);
  }

 private:
  platform_ascendc::PlatformAscendC platform_;
};

}  // namespace fe
