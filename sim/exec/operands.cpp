// An operation's use of memory, where nothing is wrong with it. placement.cpp has the rest.
#include <fmt/core.h>

#include <cstring>

#include "sim/exec/operation.h"
#include "sim/isa/shuffle.h"

namespace ascsim {

void GmOperand::load(void* to, std::int64_t offset, std::int64_t bytes) const {
  const std::int64_t real = std::clamp<std::int64_t>(buffer_->bytes - start_ - offset, 0, bytes);
  if (real > 0) shuffle::copy(to, buffer_->data + start_ + offset, real);
  if (real < bytes) std::memset(static_cast<std::byte*>(to) + real, kGarbageByte, bytes - real);
}

void GmOperand::store(std::int64_t offset, const void* from, std::int64_t bytes) const {
  const std::int64_t real = std::min(buffer_->bytes - start_ - offset, bytes);
  if (real > 0) shuffle::copy(buffer_->data + start_ + offset, from, real);
}

void Operation::await(const PerPipe<std::uint64_t>& counts) {
  if (timed_) return core.await(counts, call, site);
  for (const Pipe pipe : kPipes) {
    const std::uint64_t count = std::min(counts[pipe], core.issued(pipe));
    if (count == 0) continue;
    core.launch().checker->instruction(core.index(),
                                       {call, site, Pipe::scalar, Await{pipe, count}});
  }
}

std::byte* Operation::use(const char* role, const abi::UbRef& ref, Footprint footprint,
                          std::int64_t alignment, AccessMode mode) {
  UnifiedBuffer& ub = core.ub();
  footprint.address += ref.address;
  const Range hull = footprint.hull();
  const bool write = mode != AccessMode::read;
  const UbRegion* region =
      ref.region >= 0 && ref.region < core.layout().size() ? &core.layout()[ref.region] : nullptr;
  if (region == nullptr || region->generation != ref.generation || !region->bytes.contains(hull) ||
      hull.begin >= ub.size() || hull.end > std::min(ref.address + ref.bytes, ub.size()) ||
      (footprint.address & (alignment - 1)) != 0) {
    check_placement(role, ref, footprint, alignment, mode);
  }
  if (hull.empty()) return ub.data() + ref.address;
  if (write) ub.touch(hull);

  if (core.launch().kernel.auto_sync) {
    if (pipe_ == Pipe::scalar) {
      await(core.auto_sync().needs_in_ub(write, hull));
    } else {
      core.auto_sync().note_ub(pipe_, write, hull, core.issued(pipe_) + 1);
    }
  }
  if (core.checks()) {
    core.launch().checker->access(
        core.index(), {call, site, pipe_, Space::ub, mode, footprint, false, vector_register_});
    if (core.launch().watch != nullptr) show_to_watch(role, ref.type, footprint, mode);
    if (write) {
      pending().results.emplace_back(nullptr, footprint);
      has_results_ = true;
    } else if (!reads_garbage_ && !ub.written().all(hull)) {
      footprint.for_each_range([&](Range range) { reads_garbage_ |= !ub.written().all(range); });
    }
  }
  return ub.data() + ref.address;
}

std::byte* Operation::peek(const char* role, const abi::UbRef& ref, std::int64_t bytes) const {
  check_placement(role, ref, {ref.address, bytes}, 1, AccessMode::read);
  return core.ub().data() + ref.address;
}

GmOperand Operation::place(const char* role, const abi::GmRef& ref, Footprint footprint,
                           AccessMode mode, std::int64_t alignment) const {
  GlobalMemory& memory = core.launch().memory;
  GmBuffer* buffer = memory.find(ref.base);
  if (buffer == nullptr) {
    buffer = memory.find(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(ref.base) + ref.offset));
  }
  if (buffer == nullptr) stop_for_stray(role, ref);
  const std::int64_t base = buffer->offset_of(ref.base);
  footprint.address += base + ref.offset;
  const Range hull = footprint.hull();
  if (buffer->freed || (mode != AccessMode::read && !buffer->writable) ||
      !Range{0, buffer->bytes}.contains(hull) || (ref.bytes >= 0 && hull.end > base + ref.bytes) ||
      (footprint.address & (alignment - 1)) != 0) {
    check_placement(role, ref, buffer, footprint, alignment, mode);
  }
  return {*buffer, base + ref.offset};
}

GmOperand Operation::use(const char* role, const abi::GmRef& ref, const Footprint& relative,
                         AccessMode mode, std::int64_t alignment, bool cached) {
  const GmOperand operand = place(role, ref, relative, mode, alignment);
  if (relative.empty()) return operand;
  GmBuffer* buffer = &operand.buffer();
  Footprint footprint = relative;
  footprint.address += operand.address() - buffer->address;
  const Range hull = footprint.hull();
  const bool write = mode != AccessMode::read;
  core.launch().wrote_gm |= write;
  if (timed_ && buffer->writable && hull.size() <= (write ? kLargestSignal : kLargestPoll)) {
    core.before_possible_signal(site);
  }

  if (core.launch().kernel.auto_sync) {
    if (pipe_ != Pipe::scalar) {
      core.auto_sync().note_gm(pipe_, write, buffer->address, hull, core.issued(pipe_) + 1);
    } else if (mode != AccessMode::atomic) {
      await(core.auto_sync().needs_in_gm(write, buffer->address, hull));
    }
  }
  const bool has_garbage = !buffer->unwritten.empty();
  footprint.address += buffer->address;
  if (core.checks()) {
    core.launch().checker->access(
        core.index(), {call, site, pipe_, Space::gm, mode, footprint, cached, nullptr, signals_,
                       !buffer->writable, combination_});
    if (core.launch().watch != nullptr) show_to_watch(role, ref.type, footprint, mode);
    if (mode != AccessMode::write) {
      reads_garbage_ |= hull.end > buffer->bytes;
      if (has_garbage) buffer->unwritten.for_each_in(hull, [&](Range) { reads_garbage_ = true; });
    }
    if (write && has_garbage) {
      pending().results.emplace_back(buffer, footprint);
      has_results_ = true;
    }
  } else if (write && has_garbage) {
    buffer->unwritten.erase(hull);  // a later launch may have checks on
  }
  return operand;
}

abi::UbRef Operation::ref_at(const char* role, const void* pointer) const {
  const UnifiedBuffer& ub = core.ub();
  auto address = reinterpret_cast<std::intptr_t>(pointer);  // a small one is a device address
  if (ub.reserves(pointer)) {
    address = ub.offset_of(pointer);
  } else if (address < 0 || address >= ub.size()) {
    stop(FindingKind::out_of_bounds,
         fmt::format("{}: {} is {}, which does not point into UB", call, role, pointer));
  }
  const std::int32_t index = core.layout().find(address);
  if (index < 0) return {address, ub.size() - address, abi::UbRef::kNoRegion};
  const UbRegion& region = core.layout()[index];
  return {address, region.bytes.end - address, index, region.generation - (region.free ? 1 : 0)};
}

}  // namespace ascsim
