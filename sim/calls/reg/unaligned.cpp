// Loads and stores at unaligned addresses. ascsim moves the values at once, but a device passes
// part of a data block through the unaligned register. ascsim tracks that register only to find the
// cases in which a device would move the wrong bytes.
#include <fmt/core.h>

#include "sim/calls/reg/register_access.h"

namespace ascsim {
namespace vf {
namespace {

bool splits_a_block(std::int64_t address) { return address % kBlockBytes != 0; }

// Whether the register is in use in this function; the call then waits for its last user.
bool follow(RegisterCall& step, const Unaligned& state) {
  if (state.id <= step.function.before) return false;
  step.depend_on(state.id);
  return true;
}

bool is_unflushed(RegisterCall& step, const Unaligned& state) {
  return follow(step, state) && state.unflushed >= 0;
}

void mark_flushed(Function& function, Unaligned& state) {
  function.unflushed[std::exchange(state.unflushed, -1)].call = nullptr;
}

// Checks that a store continues where the previous one ended. The device writes the bytes in the
// register to the start of the data block in which this call starts.
void check_goes_on(const RegisterCall& step, const Unaligned& state, std::int64_t address) {
  if (state.address == address || step.form.mode<Addressing>() == Addressing::address_register) {
    return;
  }
  step.op.report(FindingKind::invalid_argument, [&] {
    return fmt::format(
        "{} is at UB byte {}, but the bytes in its unaligned register belong just "
        "before byte {}; call StoreUnAlignPost before moving the pointer",
        step.op.call, address, state.address);
  });
}

void leave_unflushed(RegisterCall& step, Unaligned& state) {
  std::vector<Unflushed>& stores = step.function.unflushed;
  auto slot = std::ranges::find(stores, nullptr, &Unflushed::call);
  if (slot == stores.end()) slot = stores.emplace(slot);
  *slot = {step.op.call, step.op.site};
  state.unflushed = static_cast<int>(slot - stores.begin());
}

// Moves `to` to where the last Squeeze's lanes go, and returns their bytes.
std::int64_t take_squeezed(RegisterCall& step, void*& to) {
  Function& function = step.function;
  if (!function.to_store) {
    step.op.stop(FindingKind::invalid_argument,
                 fmt::format("{} without a count must follow a Squeeze with STORE_REG, one for one",
                             step.op.call));
  }
  const std::int64_t bytes = *function.to_store;
  function.to_store.reset();
  to = static_cast<std::byte*>(to) + (step.op.core.state.vector.squeezed_bytes - bytes);
  if (step.form.post == PostLiteral::POST_MODE_NORMAL)
    step.op.core.state.vector.squeezed_bytes -= bytes;
  return bytes;
}

}  // namespace
}  // namespace vf

using namespace vf;

void abi::reg::prime_unaligned(const Form& form, Unaligned* state, const void* from, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const RegisterAccess place(step, from, state, AccessMode::read, 1);
    *state = {step.id(), place.address()};
  });
}

void abi::reg::load_unaligned(const Form& form, Register* dst, Unaligned* state, const void* from,
                              std::int64_t elements, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const Element& element = form.result;
    const int bytes = kBytes * element.registers;
    RegisterAccess place(step, from, dst, AccessMode::read, element.size);
    place.check_step(0);
    const std::int64_t address = place.address();
    if (state == nullptr) {
      if (element.registers == 2) refuse(step.op, "RegTraitNumTwo");
      step.record->opcode = Opcode::load_prime;
      step.then(Opcode::load_unaligned);
    } else if ((!follow(step, *state) || state->address / kBlockBytes != address / kBlockBytes) &&
               splits_a_block(address)) {
      step.op.report(FindingKind::invalid_argument, [&] {
        return fmt::format(
            "{} starts at UB byte {}, in a block that its unaligned register does "
            "not hold; call LoadUnAlignPre with this address first",
            step.op.call, address);
      });
    }
    if (element.registers == 2) step.guess(1, Opcode::load_unaligned);
    if (state != nullptr) {
      *state = {step.id(), address + std::min<std::int64_t>(elements * element.size, bytes)};
    }
    Data scratch;
    step.write(dst, element, place.load(bytes, scratch));
  });
}

void abi::reg::store_unaligned(const Form& form, void* to, Register* src, Unaligned* state,
                               std::int64_t elements, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const Element& element = form.source;
    const bool of_mask = form.call == Call::MaskStoreUnAlign;
    const bool squeezed = form.mode<Addressing>() == Addressing::squeezed;
    step.op.in_range("the count", elements, 0, element.lanes());
    const int bytes = squeezed ? take_squeezed(step, to) : elements * element.size;
    RegisterAccess place(step, to, src, AccessMode::write, of_mask ? bytes : element.size);
    if (!squeezed) place.check_step(0);
    if (!of_mask) step.uses_only(bytes);
    Data scratch;
    place.store(of_mask ? pack_bits(scratch, step.read(src), element.size)
                        : step.read(src, element, scratch),
                bytes);
    if (element.registers == 2) step.guess(1, Opcode::store_unaligned);
    if (state == nullptr) return step.then(Opcode::store_flush);

    const bool held = is_unflushed(step, *state);
    if (held) {
      check_goes_on(step, *state, place.address());
      mark_flushed(step.function, *state);
    }
    *state = {step.id(), place.address() + bytes};
    if (splits_a_block(state->address) && (held || bytes > 0)) leave_unflushed(step, *state);
  });
}

void abi::reg::flush_unaligned(const Form& form, void* to, Unaligned* state, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    // The bytes to flush lie before the pointer, which may be at the end of their buffer.
    const bool behind =
        state->id > step.function.before && form.mode<Addressing>() == Addressing::pointer;
    const RegisterAccess place(step, static_cast<std::byte*>(to) - (behind ? 1 : 0), state,
                               AccessMode::write, 1);
    place.check_step(0);
    if (is_unflushed(step, *state)) {
      if (behind) check_goes_on(step, *state, place.address() + 1);
      mark_flushed(step.function, *state);
    }
    *state = {step.id()};
  });
}

}  // namespace ascsim
