#include "sim/calls/reg/register_call.h"

#include <fmt/core.h>

#include "sim/isa/shuffle.h"

namespace ascsim {

abi::reg::Register& abi::reg::Register::operator=(const Register& other) {
  if (this == &other) return *this;
  head = other.head;
  if (head.id == 0 || head.unfilled) return *this;
  std::memcpy(bytes, other.bytes, sizeof bytes);
  if (!head.dirty) return *this;
  first_uninit = other.first_uninit;
  origin = other.origin;
  std::memcpy(uninit, other.uninit, sizeof uninit);
  return *this;
}

namespace vf {

// The first call of a function always gets here, because no file is current outside a function.
void RegisterCall::change_file() {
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
  if (function.file_number < files.size()) return;
  files.push_back(op.site.file);
  function.names = register_names_for(files);
}

View RegisterCall::read_slowly(Register& from, bool is_mask) {
  Register::Head& head = from.head;
  if (head.id <= function.before) {
    std::memset(from.bytes, kUninitByte, kBytes);
    if (!op.core.checks()) return {from.bytes};
    note_origin({op.call, op.site, {}, UninitOrigin::Cause::empty_register}, kBytes);
    return {from.bytes, kFlags.data(), false};
  }
  depend_on(head.id);
  if (head.unfilled) {
    std::memset(from.bytes, 0, kBytes);
    shuffle::fill(from.bytes, 1, head.stride, head.span / head.stride);
    head.unfilled = false;
  }
  if (register_flow != nullptr) register_flow->read(op.core, from, is_mask);
  if (!head.dirty) return {from.bytes};
  if (from.first_uninit < first_uninit_) {
    first_uninit_ = from.first_uninit;
    origin_ = from.origin;
  }
  return {from.bytes, from.uninit, false};
}

View RegisterCall::join(Register* from, const Element& element, Data& scratch) {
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

void RegisterCall::note_origin(const UninitOrigin& origin, int first_byte) {
  if (first_byte >= first_uninit_) return;
  first_uninit_ = first_byte;
  origin_ = function.number(origin);
}

void RegisterCall::report_steering(const char* role) const {
  report_uninit(op, fmt::format("{} is steered by never-written data in its {}", op.call, role),
                {{}, uninit_origin()});
}

void RegisterCall::write_with_uninit(Register& to, const View& from) {
  const void* first = std::memchr(from.uninit, 1, kBytes);
  write(&to, {from.bytes});
  if (first == nullptr) return;
  to.head.dirty = true;
  to.first_uninit = static_cast<const std::byte*>(first) - from.uninit;
  to.origin = origin_;
  if (from.uninit != to.uninit) std::memcpy(to.uninit, from.uninit, kBytes);
}

void RegisterCall::write(Register* to, const View& from, const Mask& mask, const View& off) {
  if (mask.full()) return write(to, from);
  const auto blend = [&](std::byte* into, const std::byte* on, const std::byte* otherwise,
                         const std::byte* flags) {
    shuffle::blend(into, on, otherwise, flags, mask.stride, mask.offset);
  };
  View result{to->bytes};
  alignas(16) std::byte uninit[kBytes];
  if (!from.clean || !off.clean || !mask.flags.clean) {
    blend(uninit, from.uninit, off.uninit, mask.flags.bytes);
    if (!mask.flags.clean) blend(uninit, kFlags.data(), uninit, mask.flags.uninit);
    result = {to->bytes, uninit, false};
  }
  blend(to->bytes, from.bytes, off.bytes, mask.flags.bytes);
  write(to, result);
}

void RegisterCall::write(Register* to, const Element& element, const View& from, const Mask& mask) {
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

void RegisterCall::note_scalar(const void* value) const {
  if (register_flow == nullptr) return;
  op.core.stream.data_flow(&ExecutionListener::on_scalar_operand, form.source.type, value);
}

void RegisterCall::then(Opcode opcode) {
  const std::uint16_t block = record->block;
  record = &function.start(opcode, form, record->site + 1);
  record->block = block;
  record->inputs[0] = 1;
  inputs_ = 1;
}

void RegisterCall::guess(int more, Opcode opcode) {
  if (!function.approximated[static_cast<int>(form.call)]) op.approximate();
  function.approximated[static_cast<int>(form.call)] = true;
  for (; more > 0; --more) then(opcode);
}

}  // namespace vf
}  // namespace ascsim
