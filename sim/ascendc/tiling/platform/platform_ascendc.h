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

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

// A chip file does not give the size of HBM, so asking for that does not compile.
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, FB, BT };

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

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
  PlatformAscendC() = default;
  explicit PlatformAscendC(fe::PlatFormInfos* /*info*/) {}

  std::uint32_t GetCoreNum() const { return ascsim::abi::platform().core_count; }
  std::uint32_t GetCoreNumAiv() const { return GetCoreNum(); }
  std::uint32_t GetCoreNumAic() const { return ascsim::abi::platform().cube_core_count; }
  std::uint32_t GetCoreNumVector() const { return 0; }  // Only the 310P has such cores.

  // The blocks of a kernel that uses both kinds of core, where a block is one cube core with its
  // vector cores.
  std::uint32_t CalcTschNumBlocks(std::uint32_t slices, std::uint32_t cube_cores,
                                  std::uint32_t vector_cores) const {
    if (cube_cores == 0 || cube_cores > vector_cores) return slices;
    const std::uint32_t ratio = vector_cores / cube_cores;
    return (slices + ratio - 1) / ratio;
  }
  std::uint32_t CalcTschBlockDim(std::uint32_t slices, std::uint32_t cube_cores,
                                 std::uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

  void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192 << static_cast<int>(size); }

  void GetCoreMemSize(const CoreMemType& type, std::uint64_t& bytes) const {
    const ascsim::abi::Platform chip = ascsim::abi::platform();
    const std::int64_t sizes[] = {chip.l0a_bytes,          chip.l0b_bytes,
                                  chip.l0c_bytes,          chip.l1_bytes,
                                  chip.l2_bytes,           chip.ub_bytes - reserved_,
                                  chip.scale_buffer_bytes, chip.bias_table_bytes};
    bytes = sizes[static_cast<int>(type)];
  }

  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(ascsim::abi::platform().arch); }
  SocVersion GetSocVersion() const {
    return has_registers() ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
  }
  std::uint32_t GetVecRegLen() const { return has_registers() ? ascsim::kVectorBytes : 0; }
  std::uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }

 private:
  bool has_registers() const { return GetCurNpuArch() == NpuArch::DAV_3510; }

  std::int64_t reserved_ = 0;  // bytes of UB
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
