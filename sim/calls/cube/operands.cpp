#include "sim/calls/cube/operands.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/abi/cube_loads.h"
#include "sim/abi/system.h"
#include "sim/isa/shuffle.h"

namespace ascsim {
namespace cube {
namespace {

const char* positions_of(Space space) {
  return std::array{"VECIN, VECOUT or VECCALC",
                    "GM",
                    "A1, B1 or C1",
                    "A2",
                    "B2",
                    "CO1",
                    "C2",
                    "C2PIPE2GM"}[index_of(space)];
}

}  // namespace

void require_space(const Operation& op, const char* role, const abi::LocalRef& ref,
                   std::initializer_list<Space> spaces) {
  if (std::ranges::find(spaces, ref.space) != spaces.end()) return;
  if (ref.region == abi::LocalRef::kNoMemory) {
    refuse_argument(op, fmt::format("{} is a LocalTensor that was never given memory", role));
  }
  std::vector<std::string> names;
  for (const Space space : spaces) {
    names.push_back(fmt::format("{} ({})", name_of(space), positions_of(space)));
  }
  refuse_argument(op, fmt::format("{} is in {}, and must be in {}", role, name_of(ref.space),
                                  fmt::join(names, " or ")));
}

void refuse_argument(const Operation& op, const std::string& reason) {
  op.stop(FindingKind::invalid_argument, fmt::format("{}: {}", op.call, reason));
}

void require_multiple(const Operation& op, const char* name, std::int64_t value,
                      std::int64_t multiple, const char* when) {
  if (value % multiple == 0) return;
  refuse_argument(
      op, fmt::format("{} is {}, and must be a multiple of {} {}", name, value, multiple, when));
}

Footprint merged(Footprint footprint) {
  Steps& inner = footprint.inner;
  Steps& outer = footprint.outer;
  for (Steps* steps : {&inner, &outer}) {
    if (steps->count == 1 || steps->stride == 0) *steps = {};
  }
  if (inner.count == 1 || (outer.count > 1 && outer.stride < inner.stride)) std::swap(inner, outer);
  if (outer.stride == inner.count * inner.stride) inner.count *= std::exchange(outer, {}).count;
  if (inner.stride == footprint.bytes) {
    footprint.bytes *= inner.count;
    inner = std::exchange(outer, {});
  }
  return footprint;
}

void fill_elements(std::byte* to, std::int64_t bytes, std::uint64_t element, int size) {
  shuffle::fill(to, element, size, static_cast<int>(bytes / size));
}

}  // namespace cube

void abi::cube::refuse_unmodelled(const char* what, Site site) { not_modelled(what, site); }

abi::LocalRef abi::cube::tensor_at(const char* call, Space space, const volatile void* pointer,
                                   Site site) {
  return perform(call, site, [&](Operation& op) {
    const auto address = reinterpret_cast<std::intptr_t>(pointer);
    if (address < 0 || address >= kLocalWindowBytes) {
      op.stop(FindingKind::out_of_bounds,
              fmt::format("{}: the pointer {:#x} is not an offset in {}", call, address,
                          name_of(space)));
    }
    return LocalRef{
        .address = address, .bytes = UINT32_MAX, .region = LocalRef::kNoRegion, .space = space};
  });
}

}  // namespace ascsim
