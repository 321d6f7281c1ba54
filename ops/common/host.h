// What the ops' host functions share. Each of them has the form
//
//   extern "C" const char* Op(aclrtStream stream, void* arrays..., int64_t integers...)
//
// where the arrays are in GM. It plans the tiles, launches, and returns nullptr; or it returns the
// rule that an argument breaks. A tiling parameter of 0 asks for the default.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "acl/acl.h"
#include "costs.h"
#include "kernel.h"
#include "tiling/platform/platform_ascendc.h"

namespace vector_ops::host {

constexpr int64_t kMaxBlocks = 65535;
constexpr int64_t kMaxBuffers = 4;  // of one queue: two queues share a pipe pair's eight flags

inline int64_t CeilDiv(int64_t n, int64_t unit) { return (n + unit - 1) / unit; }
inline int64_t RoundUp(int64_t n, int64_t unit) { return CeilDiv(n, unit) * unit; }
inline int64_t RoundDown(int64_t n, int64_t unit) { return n / unit * unit; }

struct Platform {
  int64_t cores;
  int64_t ubBytes;
  bool hasRegisters;  // whether kernels can use AscendC::Reg
  int64_t l2Bytes;

  const Costs& Cycles() const { return hasRegisters ? kCostsOf950 : kCostsOfA2; }
};

inline Platform QueryPlatform() {
  const auto* platform = platform_ascendc::PlatformAscendCManager::GetInstance();
  uint64_t ubBytes = 0;
  uint64_t l2Bytes = 0;
  platform->GetCoreMemSize(platform_ascendc::CoreMemType::L2, l2Bytes);
  platform->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  return {platform->GetCoreNumAiv(), static_cast<int64_t>(ubBytes),
          platform->GetCurNpuArch() == NpuArch::DAV_3510, static_cast<int64_t>(l2Bytes)};
}

// Throws the rule unless it holds. `rule` is a printf format in which each value is a %lld.
template <typename... Integers>
void Require(bool holds, const char* rule, Integers... values) {
  if (!holds) {
    char text[256];
    std::snprintf(text, sizeof text, rule, static_cast<long long>(values)..., /*unused*/ 0);
    throw std::invalid_argument(text);
  }
}

// Runs a host function's body. Returns nullptr or what it threw, valid until the next call.
template <typename Body>
const char* RefusalOf(Body body) {
  static thread_local std::string refusal;
  try {
    body();
    return nullptr;
  } catch (const std::exception& error) {
    refusal = error.what();
    return refusal.c_str();
  }
}

constexpr int64_t kSelectBytes = 8 << 10;  // at the top of UB, that Select uses on A2 and A3

// What the caller asks for. A value that is not 0 is used or refused, never adjusted.
struct TilingRequest {
  int64_t blocks;
  int64_t tile;
  int64_t buffers;

  int64_t Buffers() const { return buffers != 0 ? buffers : 2; }
};

inline void CheckRequest(const TilingRequest& request) {
  Require(request.blocks >= 0 && request.blocks <= kMaxBlocks,
          "blocks must be from 1 to %lld, not %lld", kMaxBlocks, request.blocks);
  Require(request.tile >= 0 && request.tile <= INT32_MAX, "tile must be from 1 to %lld, not %lld",
          INT32_MAX, request.tile);
  Require(request.buffers >= 0 && request.buffers <= kMaxBuffers,
          "buffers must be from 1 to %lld, not %lld", kMaxBuffers, request.buffers);
}

// How many cores to use for work that would take one core `cycles`. Each core adds to the
// launch, so the time is work / n + n * cost, which is least at n = sqrt(work / cost).
inline int64_t CoresWorthStarting(const Platform& platform, double cycles) {
  // The time is flat near its least and `cycles` is rough, so this errs towards fewer cores.
  constexpr double kCaution = 1.3;
  const double best = std::ceil(std::sqrt(cycles / (kCaution * platform.Cycles().coreStart)));
  return static_cast<int64_t>(std::clamp(best, 1.0, static_cast<double>(platform.cores)));
}

// The size, up to `largest`, that cuts `count` items into the fewest pieces, as equal as can be.
inline int64_t EvenPiece(int64_t count, int64_t largest) {
  return count == 0 ? 1 : CeilDiv(count, CeilDiv(count, largest));
}

// The size, up to `largest`, that cuts each of `rows` rows of `length` items into equal pieces,
// so that as far as possible each of `cores` gets the same number of them.
inline int64_t BalancedPiece(int64_t rows, int64_t length, int64_t largest, int64_t cores) {
  return CeilDiv(length, RoundUp(rows * CeilDiv(length, largest), cores) / rows);
}

inline void CheckAcl(aclError status, const char* call) {
  if (status != ACL_SUCCESS) {
    throw std::runtime_error(std::string(call) + " failed with " + std::to_string(status));
  }
}

// GM that is freed with its owner. As a workspace, it must outlive the kernels that use it.
class DeviceMemory {
 public:
  explicit DeviceMemory(int64_t bytes) {
    CheckAcl(aclrtMalloc(&address_, std::max<int64_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST),
             "aclrtMalloc");
  }
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory() { aclrtFree(address_); }

  uint8_t* Address() const { return static_cast<uint8_t*>(address_); }

 private:
  void* address_ = nullptr;
};

// For a kernel's GM_ADDR parameter.
inline uint8_t* Bytes(const void* array) { return static_cast<uint8_t*>(const_cast<void*>(array)); }

}  // namespace vector_ops::host
