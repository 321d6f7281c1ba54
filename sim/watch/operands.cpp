#include "sim/watch/operands.h"

#include <cstring>

#include "sim/machine/gm_operand.h"

namespace ascsim::watch {

NamedOperand named(const CallOperand& operand, const CoreState& core, const GlobalMemory& memory) {
  const std::int64_t address = operand.footprint.hull().begin;
  if (address >= kFirstGmAddress) {
    const GmBuffer& buffer = *memory.at(address);
    return {operand, buffer.name, buffer.address};
  }
  if (address >= kFirstRegisterAddress) {
    const std::int64_t number = (address - kFirstRegisterAddress) / kVectorBytes;
    return {operand, "register " + std::to_string(number), address};
  }
  const Space space = space_of(address);
  const std::int64_t first = first_address_of(space);
  const BufferLayout& layout = core.layout(space);
  const std::int32_t region = layout.find(address - first);
  if (region < 0) return {operand, name_of(space), first};
  return {operand, layout[region].name(), first + layout[region].bytes.begin};
}

void Contents::set_register(Range bytes, const void* contents) {
  registers_.resize(std::max<std::size_t>(registers_.size(), bytes.end - kFirstRegisterAddress));
  std::memcpy(&registers_[bytes.begin - kFirstRegisterAddress], contents, bytes.size());
}

std::string Contents::read(const CoreState* core, Range range) const {
  std::string bytes(range.size(), '\0');
  if (core == nullptr || range.begin >= kFirstGmAddress) {
    GmBuffer& buffer = *memory_.at(range.begin);
    GmOperand(buffer, range.begin - buffer.address).load(bytes.data(), 0, range.size());
  } else if (range.begin >= kFirstRegisterAddress) {
    registers_.copy(bytes.data(), bytes.size(), range.begin - kFirstRegisterAddress);
  } else {
    const Space space = space_of(range.begin);
    const LocalMemory& memory = core->memory(space);
    const Range real = shifted(range, -first_address_of(space)) & Range{0, memory.size()};
    if (!real.empty()) std::memcpy(bytes.data(), memory.data() + real.begin, real.size());
  }
  return bytes;
}

}  // namespace ascsim::watch
