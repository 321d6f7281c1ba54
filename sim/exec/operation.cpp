#include "sim/exec/operation.h"

#include "sim/machine/deferred_stores.h"

namespace ascsim {

[[gnu::flatten]] std::byte* Operation::use(const char* role, const abi::LocalRef& ref,
                                           const Footprint& relative, AccessMode mode,
                                           const LocalAccessOptions& options) {
  LocalMemory& memory = core.state.memory(ref.space);
  const Range hull = shifted(relative.hull(), ref.address);
  Access access{call, site, pipe_, ref.space, mode, relative, false, options.vector_register};
  Footprint& footprint = access.footprint;
  footprint.address += ref.address;
  if (!is_well_placed(core.state, ref, hull) ||
      (footprint.address & (options.alignment - 1)) != 0) {
    check_placement(*this, role, ref, footprint, options.alignment, mode, options.advice);
  }
  if (hull.empty()) return memory.base() + ref.address;

  const bool write = mode != AccessMode::read;
  if (write) {
    memory.touch(hull);
  } else if (core.checks() && !reads_uninit_ && !memory.written().all(hull)) {
    footprint.for_each_range([&](Range range) { reads_uninit_ |= !memory.written().all(range); });
  }
  const std::int64_t base = first_address_of(ref.space);
  footprint.address += base;
  access.in_order = options.in_order;
  access.owner = core.memory_owners[index_of(ref.space)];
  core.stream.access(access, shifted(hull, base), options.timed);
  if (core.checks()) {
    if (core.stream.wants_data_flow()) announce_operand(role, ref.type, access);
    if (write) core.pending_results.add(nullptr, footprint);
    has_results_ |= write;
  }
  return (options.completes_loads ? memory.data_for(hull) : memory.base()) + ref.address;
}

// Scalar loops come here for every element, so the usual case has a short way of its own.
std::byte* Operation::use_element(const char* role, const abi::LocalRef& ref, std::int64_t bytes,
                                  AccessMode mode, bool timed) {
  const Range range = bytes_from(ref.address, bytes);
  if (ref.space != Space::ub || range.empty() || !is_well_placed(core.state, ref, range) ||
      core.stream.wants_data_flow()) {
    return use(role, ref, {.bytes = bytes}, mode, {.alignment = 1, .timed = timed});
  }
  LocalMemory& ub = core.ub();
  const bool write = mode != AccessMode::read;
  if (write) ub.touch(range);
  Access access{call, site, pipe_, Space::ub, mode, {ref.address, bytes}};
  access.owner = core.memory_owners[index_of(Space::ub)];
  core.stream.access(access, range, timed);
  if (core.checks() && !ub.written().all(range)) {
    if (write) core.pending_results.add(nullptr, access.footprint);
    (write ? has_results_ : reads_uninit_) = true;
  }
  return ub.data_for(range) + ref.address;
}

GmOperand Operation::use(const char* role, const abi::GmRef& ref, const Footprint& relative,
                         AccessMode mode, const GmAccessOptions& options) {
  const GmOperand operand = locate(*this, role, ref, relative, mode, options.alignment);
  if (relative.empty()) return operand;
  GmBuffer& buffer = operand.buffer();
  Access access{call,
                site,
                pipe_,
                Space::gm,
                mode,
                relative,
                options.cached,
                nullptr,
                options.signal,
                !buffer.writable || options.discarded,
                options.combination,
                buffer.address};
  access.footprint.address += operand.address();
  const Range hull = shifted(relative.hull(), operand.address());
  const bool write = mode != AccessMode::read;
  core.launch().wrote_gm |= write;
  if (options.timed && buffer.writable) {
    core.stream.issue_scalar_work();
    core.scheduler().before_gm_access(core, site, hull.size(), write);
  }
  core.stream.access(access, hull, options.timed);

  const Range offsets = shifted(hull, -buffer.address);
  const std::span<const std::byte> bytes(buffer.data + offsets.begin, offsets.size());
  if (write) core.ub().complete_loads_from(bytes);
  DeferredStores* const stores = core.launch().options.deferred_stores;
  if (stores != nullptr && buffer.writable) stores->before_access(bytes, write);
  const bool has_uninit = !buffer.unwritten.empty();
  if (!core.checks()) {
    if (write && has_uninit) buffer.unwritten.erase(offsets);  // a later launch may have checks on
    return operand;
  }
  if (core.stream.wants_data_flow()) announce_operand(role, ref.type, access);
  if (mode != AccessMode::write) {
    reads_uninit_ |= offsets.end > buffer.bytes;
    if (has_uninit) buffer.unwritten.for_each_in(offsets, [&](Range) { reads_uninit_ = true; });
  }
  if (write && has_uninit) {
    core.pending_results.add(&buffer, access.footprint);
    has_results_ = true;
  }
  return operand;
}

void Operation::announce_operand(const char* role, DataType type, const Access& access) {
  const auto announce = [&](bool written) {
    core.stream.data_flow(&ExecutionListener::on_operand,
                          CallOperand{role, type, written, access.footprint});
  };
  if (!std::exchange(watched_, true)) core.stream.data_flow(&ExecutionListener::on_call_begin);
  if (access.mode != AccessMode::write) announce(false);
  if (access.mode != AccessMode::read) announce(true);
  has_results_ |= access.mode != AccessMode::read;
}

void Operation::commit_results() {
  if (watched_) core.stream.data_flow(&ExecutionListener::on_results, call, site);
  core.pending_results.commit(*this);
  has_results_ = reads_uninit_ = false;
}

}  // namespace ascsim
