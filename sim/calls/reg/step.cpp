#include "sim/calls/reg/step.h"

#include <fmt/core.h>

#include "sim/isa/shuffle.h"

namespace ascsim {

abi::reg::Register& abi::reg::Register::operator=(const Register& other) {
  if (this == &other) return *this;
  head = other.head;
  if (head.id == 0 || head.unfilled) return *this;
  std::memcpy(bytes, other.bytes, sizeof bytes);
  if (!head.dirty) return *this;
  first_garbage = other.first_garbage;
  origin = other.origin;
  std::memcpy(garbage, other.garbage, sizeof garbage);
  return *this;
}

namespace vf {

// No file is current outside a function, so its first call comes here too.
void Step::change_file() {
  op.require(Arch::dav_3510);
  if (!function.open) {
    op.stop(FindingKind::unsupported,
            fmt::format("{} is called outside a vector function; mark the function __simd_vf__, or "
                        "put the call in a __VEC_SCOPE__",
                        op.call));
  }
  if (function.site.line == 0) function.site = op.site;
  std::vector<const char*>& files = function.files;
  function.file = op.site.file;
  function.file_number = std::ranges::find(files, op.site.file) - files.begin();
  if (function.file_number == files.size()) files.push_back(op.site.file);
}

View Step::read_slowly(Register& from, bool is_mask) {
  Register::Head& head = from.head;
  if (head.id <= function.before) {
    std::memset(from.bytes, kGarbageByte, kBytes);
    if (!op.core.checks()) return {from.bytes};
    blame({op.call, op.site, {}, GarbageOrigin::Cause::empty_register}, kBytes);
    return {from.bytes, kFlags.data(), false};
  }
  depend_on(head.id);
  if (head.unfilled) {
    std::memset(from.bytes, 0, kBytes);
    shuffle::fill(from.bytes, 1, head.stride, head.span / head.stride);
    head.unfilled = false;
  }
  if (watching != nullptr) watching->read(op.core, from, is_mask);
  if (!head.dirty) return {from.bytes};
  if (from.first_garbage < first_garbage_) {
    first_garbage_ = from.first_garbage;
    origin_ = from.origin;
  }
  return {from.bytes, from.garbage, false};
}

View Step::join(Register* from, const Element& element, Data& scratch) {
  const View low = read(&from[0]);
  const std::size_t inputs = inputs_;
  const View high = read(&from[1]);
  if (from[0].head.id == from[1].head.id) inputs_ = inputs;
  return scratch.rearrange(
      [&](std::byte* to, const std::byte* even, const std::byte* odd) {
        shuffle::interleave(to, even, odd, element.stride(), element.lanes());
      },
      low, high);
}

void Step::blame(const GarbageOrigin& origin, int first_byte) {
  if (first_byte >= first_garbage_) return;
  first_garbage_ = first_byte;
  origin_ = function.number(origin);
}

void Step::report_steering(const char* role) const {
  op.report_garbage(fmt::format("{} is steered by never-written data in its {}", op.call, role),
                    {{}, blamed()});
}

void Step::write_with_garbage(Register& to, const View& from) {
  const void* first = std::memchr(from.garbage, 1, kBytes);
  write(&to, {from.bytes});
  if (first == nullptr) return;
  to.head.dirty = true;
  to.first_garbage = static_cast<const std::byte*>(first) - from.garbage;
  to.origin = origin_;
  if (from.garbage != to.garbage) std::memcpy(to.garbage, from.garbage, kBytes);
}

void Step::write(Register* to, const View& from, const Mask& mask, const View& off) {
  if (mask.full()) return write(to, from);
  const auto blend = [&](std::byte* into, const std::byte* on, const std::byte* otherwise,
                         const std::byte* flags) {
    shuffle::blend(into, on, otherwise, flags, mask.stride, mask.offset);
  };
  View result{to->bytes};
  alignas(16) std::byte garbage[kBytes];
  if (!from.clean || !off.clean || !mask.flags.clean) {
    blend(garbage, from.garbage, off.garbage, mask.flags.bytes);
    if (!mask.flags.clean) blend(garbage, kFlags.data(), garbage, mask.flags.garbage);
    result = {to->bytes, garbage, false};
  }
  blend(to->bytes, from.bytes, off.bytes, mask.flags.bytes);
  write(to, result);
}

void Step::write(Register* to, const Element& element, const View& from, const Mask& mask) {
  const bool merges = form.merge == MaskMergeMode::MERGING && !mask.full();
  if (element.registers == 1) return write(to, from, mask, merges ? read(to) : View{});
  for (int half = 0; half < 2; ++half) {
    Data part;
    part.rearrange(
        [&](std::byte* into, const std::byte* lanes) {
          shuffle::pick(into, lanes, {element.stride(), element.size, half}, element.lanes());
        },
        from);
    write(&to[half], part, mask, merges ? read(&to[half]) : View{});
  }
}

void Step::note_scalar(const void* value) const {
  if (watching == nullptr) return;
  op.core.launch().watch->add_scalar(op.core.index(), form.source.type, value);
}

void Step::then(Opcode opcode) {
  const std::uint16_t block = record->block;
  record = &function.start(opcode, form, record->site + 1);
  record->block = block;
  record->inputs[0] = 1;
  inputs_ = 1;
}

void Step::guess(int more, Opcode opcode) {
  if (!function.approximated[static_cast<int>(form.call)]) op.approximate();
  function.approximated[static_cast<int>(form.call)] = true;
  for (; more > 0; --more) then(opcode);
}

}  // namespace vf
}  // namespace ascsim
