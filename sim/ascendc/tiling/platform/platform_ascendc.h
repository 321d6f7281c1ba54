// What host code may ask about the chip. The answers follow the simulated chip, changes included.
#pragma once

#include <cstdint>

#include "sim/abi/host.h"

enum class NpuArch : std::uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3510 = 3510,
};

namespace platform_ascendc {

// The cube's memories and HBM are left out, so that asking for their sizes does not compile.
enum class CoreMemType { L2 = 4, UB = 5 };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,  // A2 and A3
  ASCEND910_93,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
};

class PlatformAscendC {
 public:
  std::uint32_t GetCoreNum() const { return ascsim::abi::platform().core_count; }
  std::uint32_t GetCoreNumAiv() const { return GetCoreNum(); }
  std::uint32_t GetCoreNumAic() const { return GetCoreNum() / 2; }

  void GetCoreMemSize(const CoreMemType& type, std::uint64_t& bytes) const {
    const ascsim::abi::Platform chip = ascsim::abi::platform();
    bytes = type == CoreMemType::UB ? chip.ub_bytes : chip.l2_bytes;
  }

  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(ascsim::abi::platform().arch); }
  SocVersion GetSocVersion() const {
    return has_registers() ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
  }
  std::uint32_t GetVecRegLen() const { return has_registers() ? ascsim::kVectorBytes : 0; }
  std::uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }

 private:
  bool has_registers() const { return GetCurNpuArch() == NpuArch::DAV_3510; }
};

class PlatformAscendCManager {
 public:
  // The name is ignored: a program must plan for the chip that runs it.
  static PlatformAscendC* GetInstance(const char* /*soc_version*/ = nullptr) {
    static PlatformAscendC platform;
    return &platform;
  }
};

}  // namespace platform_ascendc
