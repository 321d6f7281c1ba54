// Arithmetic, logic, casts and Duplicate: the calls whose result lane comes from the same lane of
// each source.
#include "sim/calls/vector/elementwise.h"

#include <fmt/core.h>

#include "sim/calls/type_check.h"
#include "sim/calls/type_sets.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/registers.h"
#include "sim/calls/vector/table.h"

namespace ascsim::vector {
namespace {

using abi::Operand;
using abi::VectorCall;

// For a call without a lane function of its own: applies the opcode in the sources' type, and then
// casts the result.
Compute computing_then_casting(const Operation& op, Opcode opcode, DataType result, DataType source,
                               abi::CastMode mode) {
  const LaneFunction first =
      find_lanes(opcode == Opcode::mul_cast ? Opcode::mul : opcode, source, source);
  const LaneFunction cast = find_lanes(Opcode::cast, result, source);
  return [=, arithmetic = arithmetic_mode(op), casting = cast_mode(op, mode)](const Chunk& chunk) {
    std::byte* const between = scratch(0, chunk.lanes * size_of(source));
    first(between, chunk.sources[0], chunk.sources[1], nullptr, chunk.lanes, arithmetic);
    cast(chunk.result, between, nullptr, nullptr, chunk.lanes, casting);
  };
}

// The 2201 rounds and saturates the product before it adds.
Compute computing_unfused(const Operation& op, Opcode opcode, DataType type) {
  const LaneFunction multiply = find_lanes(Opcode::mul, type, type);
  const LaneFunction add =
      find_lanes(opcode == Opcode::mul_add_relu ? Opcode::add_relu : Opcode::add, type, type);
  return [=, mode = arithmetic_mode(op)](const Chunk& chunk) {
    std::byte* const products = scratch(0, chunk.lanes * size_of(type));
    multiply(products, chunk.sources[0], chunk.sources[1], nullptr, chunk.lanes, mode);
    add(chunk.result, products, chunk.sources[2], nullptr, chunk.lanes, mode);
  };
}

// A right shift that rounds, by adding the last bit that was shifted out. `shift` is at least 1.
Compute computing_rounded_shift(DataType type, std::int64_t shift) {
  return [=](const Chunk& chunk) {
    const auto shift_lanes = [&]<class T>(T) {
      for (std::size_t at = 0; at < chunk.lanes * sizeof(T); at += sizeof(T)) {
        const std::int64_t value = load_as<T>(static_cast<const std::byte*>(chunk.sources[0]) + at);
        const auto rounded = static_cast<T>((value >> shift) + (value >> (shift - 1) & 1));
        std::memcpy(static_cast<std::byte*>(chunk.result) + at, &rounded, sizeof(T));
      }
    };
    type == DataType::i16 ? shift_lanes(std::int16_t{}) : shift_lanes(std::int32_t{});
  };
}

Compute choose_compute(const Operation& op, VectorCall id, DataType result, DataType source,
                       const Operand& b, const abi::LaneOptions& options) {
  const Opcode opcode = row_of(id).opcode;
  if (source == DataType::i32 && result == DataType::f16) {
    return computing_dequant(op, id == VectorCall::AddDeqRelu);
  }
  if (options.rounds_shift && b.value > 0 && (source == DataType::i16 || source == DataType::i32)) {
    return computing_rounded_shift(source, static_cast<std::int64_t>(b.value));
  }
  if (op.arch() == Arch::dav_2201 && !options.rounds_once && result == source &&
      has_trait(opcode, op_traits::kReadsResult)) {
    return computing_unfused(op, opcode, source);
  }
  const bool converts = opcode == Opcode::round || opcode == Opcode::cast || result != source;
  if (op.arch() == Arch::dav_3510 && !is_float(result)) {
    if (size_of(result) < size_of(source)) modes(op).rely_on(op, Mode::cast_saturation);
    if (opcode == Opcode::add || opcode == Opcode::sub)
      modes(op).rely_on(op, Mode::integer_saturation);
  }
  LaneMode mode = converts ? cast_mode(op, options.cast_mode) : arithmetic_mode(op);
  if (options.keeps_subnormals) mode.flush_subnormals = false;
  const LaneFunction lanes =
      find_lanes(opcode == Opcode::duplicate ? Opcode::move : opcode, result, source);
  if (lanes != nullptr && id != VectorCall::MulsCast) return computing(lanes, mode);
  return computing_then_casting(op, opcode, result, source, options.cast_mode);
}

void check_shift(const Operation& op, DataType type, const Operand& by, bool rounds) {
  if (rounds) op.require(Arch::dav_2201, "ShiftRight with roundEn");
  if (by.kind == Operand::Kind::tensor) {
    op.require(Arch::dav_3510, "A shift by a tensor");
    using enum DataType;
    return expect_type(op, by.ref.type, TypeSet(i8, i16, i32, i64), "as src1");
  }
  const int width = bit_width_of(type);
  const auto bits = static_cast<std::int64_t>(by.value);
  op.in_range("scalarValue", is_signed_integer(type) ? bits << (64 - width) >> (64 - width) : bits,
              0, op.arch() == Arch::dav_2201 ? width : INT64_MAX);
}

void check_call(const Operation& op, VectorCall id, const abi::Extent& extent, DataType result,
                const Operand& a, const Operand& b, const abi::LaneOptions& options) {
  const DataType source = a.ref.type;
  require_types(op, id, result, source, options.cast_mode);
  const bool has_every_form = id == VectorCall::Cast
                                  ? source != DataType::f64
                                  : id == VectorCall::AddReluCast && result == DataType::f32;
  if (!has_every_form) require_form(op, extent, source);
  if (result == DataType::f64) require_form(op, extent, result);
  if (options.configured) op.require(Arch::dav_3510, "A choice of algorithm");
  if (options.float_only) expect_type(op, source, TypeSet(DataType::f32), "with this algorithm");
  if (id == VectorCall::Subs) expect_type(op, source, type_sets::kWithScalar, "as src");
  if (id == VectorCall::AddDeqRelu && op.arch() == Arch::dav_2201) {
    check_top_of_ub(op, kLibraryScratchBytes, Severity::warning);
  }
  if (id != VectorCall::Duplicate || a.kind == Operand::Kind::element)
    require_plain_scalar(op, a, b);
  if (id == VectorCall::ShiftLeft || id == VectorCall::ShiftRight) {
    check_shift(op, source, b, options.rounds_shift);
  }
}

// Two 4-bit lanes share a byte, which the device writes whole.
void check_nibbles(const Operation& op, const Repeats& repeats) {
  constexpr std::uint64_t kEvenLanes = 0x5555555555555555;
  const ByteMask mask = repeats.mask_of(repeats.count - 1);
  for (const std::uint64_t word : mask.words) {
    if ((word & kEvenLanes) == (word >> 1 & kEvenLanes)) continue;
    op.stop(FindingKind::invalid_argument,
            fmt::format("{}: 4-bit elements go in pairs, so the count or mask must too", op.call));
  }
}

// Whether src1 may be the same as dst, so that the repeats accumulate their results there.
bool may_accumulate(VectorCall id, DataType type, const Stream& dst, const Stream& src1) {
  using enum VectorCall;
  const bool by_call = id == Add || id == Sub || id == Mul || id == Max || id == Min ||
                       id == AddRelu || id == SubRelu;
  return by_call && TypeSet(DataType::f16, DataType::f32, DataType::i32).contains(type) &&
         dst.starts_like(src1) && (dst.repeat_stride() == 0 || src1.repeat_stride() == 0);
}

}  // namespace

void require_plain_scalar(const Operation& op, const Operand& a, const Operand& b) {
  if (a.kind == Operand::Kind::element || b.kind == Operand::Kind::element) {
    op.require(Arch::dav_3510, "A tensor's element as the scalar");
  }
  if (a.kind == Operand::Kind::scalar) op.require(Arch::dav_3510, "A scalar as the left operand");
}

void run_elementwise(Operation& op, VectorCall id, const abi::Extent& extent, const Operand& dst,
                     const Operand& a, const Operand& b, const abi::LaneOptions& options) {
  const Opcode opcode = row_of(id).opcode;
  const DataType result_type = dst.ref.type;
  const DataType source_type = a.ref.type;
  // Only a cast unpacks a 4-bit type; the other calls move its bytes.
  const auto bits = [&](DataType type) {
    return opcode == Opcode::cast ? bit_width_of(type) : 8 * size_of(type);
  };
  const Repeats repeats =
      resolve(op, extent, 8 * kVectorBytes / std::max(bits(result_type), bits(source_type)));
  if (std::min(bits(result_type), bits(source_type)) == 4) check_nibbles(op, repeats);

  const bool unary = b.kind == Operand::Kind::absent;
  const char* const first_role = b.kind == Operand::Kind::tensor ? "src0" : "src";
  op.on(Pipe::vector);
  Stream result = Stream::of(op, "dst", dst, extent, repeats, bits(result_type));
  Stream sources[] = {Stream::of(op, first_role, a, extent, repeats, bits(source_type)),
                      unary ? result : Stream::of(op, "src1", b, extent, repeats), result};
  LaneJob job{result, std::span(sources, unary ? 1 : 2)};
  if (has_trait(opcode, op_traits::kReadsResult)) {
    const bool multiplies_dst = id == VectorCall::FusedMulAdd || id == VectorCall::MulAddRelu;
    if (multiplies_dst) std::swap(sources[1], sources[2]);
    job.sources = sources;
    job.accumulator = multiplies_dst ? 1 : 2;
  } else if (!unary && may_accumulate(id, source_type, result, sources[1])) {
    job.accumulator = 1;
  }
  if (opcode == Opcode::bit_and || (opcode == Opcode::mul && !is_float(source_type))) {
    job.dependence = Dependence::unless_zero;
  }
  run(op, job, choose_compute(op, id, result_type, source_type, b, options));
  if (result_type != source_type && has_trait(opcode, op_traits::kReadsResult)) {
    for (const Stream& source : job.sources.first(2)) {
      if (source.dense()) expect_apart(op, result, source.role(), source.hull());
    }
  }
  op.issue(record_of(job, opcode, result_type, source_type));
}

}  // namespace ascsim::vector

namespace ascsim {

void abi::elementwise(const Call& call, const Extent& extent, const Operand& dst, const Operand& a,
                      const Operand& b, LaneOptions options) {
  perform(call.name, call.site, [&](Operation& op) {
    const bool bitwise = call.id == VectorCall::And || call.id == VectorCall::Or;
    if (bitwise && op.arch() == Arch::dav_2201 && extent.form == Extent::Form::count &&
        TypeSet(DataType::i32, DataType::u32).contains(dst.ref.type)) {
      // The device also accepts 32-bit types, but it then counts 16-bit lanes.
      Operand halves[] = {dst, a, b};
      for (Operand& operand : halves) operand.ref.type = DataType::u16;
      return vector::run_elementwise(op, call.id, extent, halves[0], halves[1], halves[2]);
    }
    vector::check_call(op, call.id, extent, dst.ref.type, a, b, options);
    vector::run_elementwise(op, call.id, extent, dst, a, b, options);
  });
}

void abi::multiply_wide(const Call& call, std::int64_t count, const LocalRef& low,
                        const LocalRef& high, const LocalRef& a, const LocalRef& b) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    const DataType type = a.type;
    require_type(op, call.id, type);
    const Repeats repeats = resolve(op, {.lanes = count}, lanes_of(type));
    const std::int64_t bytes = 4 * count;
    op.on(Pipe::vector);
    Stream sources[] = {{"src0", a, 32, repeats}, {"src1", b, 32, repeats}};
    Stream results[] = {{"dst0", low, 32, repeats}, {"dst1", high, 32, repeats}};
    for (Stream& source : sources) source.read(op);
    for (Stream& result : results) result.write(op);
    check_apart(op, "dst0", results[0].hull(), "dst1", results[1].hull());
    for (const Stream& result : results) {
      for (const Stream& source : sources) check_overlap(op, result, source);
    }
    op.flow([&](Flow& flow) {
      for (const LocalRef& to : {low, high}) {
        flow.lanes({to.address, 32}, {{a.address, 32}, {b.address, 32}}, count);
      }
    });
    std::byte* const products = scratch(0, 2 * bytes);
    find_lanes(Opcode::mul_wide, type == DataType::i32 ? DataType::i64 : DataType::u64, type)(
        products, sources[0].data(), sources[1].data(), nullptr, count, {});
    for (std::int64_t at = 0; at < bytes; at += 4) {
      std::memcpy(results[0].data() + at, products + 2 * at, 4);
      std::memcpy(results[1].data() + at, products + 2 * at + 4, 4);
    }
    op.issue(record_of({results[0], sources}, Opcode::mul_wide, type, type));
  });
}

}  // namespace ascsim
