// Compare and Select, and the compare register that can pass a mask from one to the other.
#include <fmt/core.h>

#include "sim/abi/bare_vector.h"
#include "sim/calls/type_check.h"
#include "sim/calls/vector/elementwise.h"
#include "sim/calls/vector/overlap.h"
#include "sim/calls/vector/registers.h"
#include "sim/calls/vector/table.h"

namespace ascsim {
namespace vector {
namespace {

constexpr std::int64_t kCompareRegisterBytes = sizeof(VectorRegisters::compare);
constexpr std::int64_t kCompareTensorBytes = 128;  // the least that GetCmpMask takes

void require_comparison(const Operation& op, abi::VectorCall id, DataType type,
                        Comparison comparison) {
  op.in_range("cmpMode", static_cast<int>(comparison), 0, static_cast<int>(Comparison::ne));
  const bool only_equal = op.arch() == Arch::dav_2201
                              ? type == DataType::i32
                              : type == DataType::f64 && id == abi::VectorCall::Compares;
  if (!only_equal || comparison == Comparison::eq) return;
  op.stop(FindingKind::unsupported, fmt::format("{} on {} takes only CMPMODE::EQ on {}", op.call,
                                                name_of(type), name_of(op.arch())));
}

// The repeats that a comparison writes. It always writes whole repeats, whatever the mask is.
Repeats compared_repeats(const Operation& op, const abi::Extent& extent, const Repeats& asked) {
  std::int64_t count = asked.count;
  if (asked.count_form && asked.last_lanes < asked.lanes) {
    --count;
    op.report(FindingKind::invalid_argument, [&] {
      return fmt::format(
          "{}: count is {}, but only whole vectors of {} elements are compared, so "
          "the last {} are skipped; round the count up",
          op.call, extent.lanes, asked.lanes, asked.last_lanes);
    });
  } else if (extent.form == abi::Extent::Form::repeat && !registers(op).counter_mode) {
    count = extent.repeats & kMaxRepeats;
  }
  Repeats whole = Repeats::first(count * asked.lanes, asked.lanes);
  whole.count_form = asked.count_form;
  return whole;
}

struct ComparedLanes {
  const Repeats& asked;
  const Repeats& whole;  // what is written
  bool obeys_mask;
};

void run_compare(Operation& op, abi::VectorCall id, const abi::Extent& extent,
                 const ComparedLanes& compared, const abi::LocalRef* dst, const abi::Operand& a,
                 const abi::Operand& b, Comparison comparison) {
  const DataType type = a.ref.type;
  const Repeats& asked = compared.asked;
  const Repeats& whole = compared.whole;
  const bool obeys_mask = compared.obeys_mask;
  const Repeats& read = obeys_mask && asked.count == whole.count ? asked : whole;
  op.on(Pipe::vector);
  Stream result = dst != nullptr ? Stream("dst", *dst, 1, whole)
                                 : Stream::in_register(registers(op).compare.data(), whole);
  Stream sources[] = {Stream::of(op, "src0", a, extent, read),
                      Stream::of(op, "src1", b, extent, read)};
  const LaneFunction lanes = find_lanes(Opcode::compare, DataType::boolean, type);
  const auto compute = [&](const Chunk& chunk) {
    std::size_t count = chunk.lanes;
    if (obeys_mask) {
      std::memset(chunk.result, 0, count);
      count = std::clamp<std::int64_t>(asked.span() - chunk.first_lane, 0, count);
    }
    lanes(chunk.result, chunk.sources[0], chunk.sources[1], nullptr, count,
          {.comparison = comparison, .nan_is_unequal = op.arch() == Arch::dav_3510});
    for (std::size_t i = 0; obeys_mask && !asked.consecutive() && i < count; ++i) {
      if (!asked.mask.test(i % asked.lanes)) static_cast<std::uint8_t*>(chunk.result)[i] = 0;
    }
  };
  const LaneJob job{result, sources};
  run(op, job, std::cref(compute));
  if (id == abi::VectorCall::Compare && extent.form == abi::Extent::Form::repeat) {
    for (const Stream& source : sources) {
      if (source.dense()) expect_apart(op, result, source.role(), source.hull());
    }
  }
  op.issue(record_of(job, Opcode::compare, DataType::boolean, type));
}

Stream choices_of(Operation& op, const abi::LocalRef* choices, abi::SelectMode mode,
                  const Repeats& repeats) {
  std::array<std::uint64_t, 2>& held = registers(op).compare;
  if (choices == nullptr && mode == abi::SelectMode::reused_mask) {
    return Stream::in_register(held.data(), repeats);
  }
  const auto address = static_cast<std::uintptr_t>(static_cast<std::uint32_t>(held[0]));
  Stream stream("selMask",
                choices != nullptr
                    ? *choices
                    : ref_at(op, "the compare register", reinterpret_cast<void*>(address)),
                1, repeats);
  return mode == abi::SelectMode::reused_mask ? stream.strided(kBlockBytes, 0) : stream;
}

void move_compare_register(const char* call, const abi::LocalRef& tensor, bool to_tensor,
                           Site site) {
  perform(call, site, [&](Operation& op) {
    constexpr std::int64_t kBytes = kCompareRegisterBytes;
    void* const held = registers(op).compare.data();
    VectorOp record{.opcode = Opcode::move, .repeats = 1};
    const VectorOperand operand{.address = static_cast<std::uint32_t>(tensor.address), .blocks = 1};
    op.on(Pipe::vector);
    if (to_tensor) {
      std::memcpy(op.write("dst", tensor, {.bytes = kBytes}, kBytes), held, kBytes);
      expect_room(op, "dst", tensor, kBytes, kCompareTensorBytes);
      record.result = operand;
    } else {
      std::memcpy(held, op.read("src", tensor, {.bytes = kBytes}, kBytes), kBytes);
      record.sources[0] = operand;
    }
    op.issue(record);
  });
}

}  // namespace
}  // namespace vector

void abi::compare(const Call& call, const Extent& extent, const LocalRef* dst, const Operand& a,
                  const Operand& b, Comparison comparison) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    const DataType type = a.ref.type;
    require_type(op, call.id, type);
    require_form(op, extent, type);
    require_comparison(op, call.id, type, comparison);
    require_plain_scalar(op, a, b);
    if (dst == nullptr && !TypeSet(DataType::f16, DataType::f32).contains(type)) {
      op.stop(FindingKind::unsupported, "Compare into the register takes only half and float");
    }
    if (dst != nullptr) {
      const TypeSet bytes = call.id == VectorCall::Compare ? TypeSet(DataType::i8, DataType::u8)
                                                           : TypeSet(DataType::u8);
      expect_type(op, dst->type, bytes, "as dst");
    }
    const Repeats asked = resolve(op, extent, lanes_of(type));
    const Repeats whole = compared_repeats(op, extent, asked);
    const bool obeys_mask = !asked.count_form && (op.arch() == Arch::dav_3510 || dst == nullptr);

    run_compare(op, call.id, extent, {asked, whole, obeys_mask}, dst, a, b, comparison);
  });
}

void abi::compare_leading(const Call& call, std::int64_t count, const LocalRef& dst,
                          const Operand& a, const Operand& b, Comparison comparison) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    const DataType type = a.ref.type;
    require_type(op, call.id, type);
    require_comparison(op, call.id, type, comparison);
    const Repeats asked = Repeats::first(count, lanes_of(type));
    const Repeats whole = Repeats::first(asked.count * asked.lanes, asked.lanes);
    run_compare(op, call.id, {}, {asked, whole, true}, &dst, a, b, comparison);
  });
}

void abi::select(const Call& call, const Extent& extent, const Operand& dst,
                 const LocalRef* choices, const Operand& a, const Operand& b, SelectMode mode) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    const DataType type = dst.ref.type;
    require_type(op, call.id, type);
    require_form(op, extent, type);
    require_plain_scalar(op, a, b);
    op.in_range("selMode", static_cast<int>(mode), 0, static_cast<int>(SelectMode::tensor_tensor));
    const bool two_tensors = a.kind == Operand::Kind::tensor && b.kind == Operand::Kind::tensor;
    if (two_tensors == (mode == SelectMode::tensor_scalar)) {
      op.stop(FindingKind::invalid_argument,
              "Select takes a scalar with SELMODE::VSEL_TENSOR_SCALAR_MODE, and two tensors with "
              "the other modes");
    }
    const bool from_register = choices == nullptr || b.kind == Operand::Kind::absent;
    // The 2201 keeps the scalar, or the mask's address, at the top of UB.
    if (op.arch() == Arch::dav_2201 && mode != SelectMode::reused_mask && !from_register) {
      check_top_of_ub(op, kLibraryScratchBytes, Severity::error);
    }
    if (choices != nullptr) {
      using enum DataType;
      expect_type(op, choices->type, TypeSet(u8, u16, u32, u64), "as selMask");
    }

    const Repeats repeats = resolve(op, extent, lanes_of(type));
    op.on(Pipe::vector);
    Stream result = Stream::of(op, "dst", dst, extent, repeats);
    Stream sources[] = {Stream::of(op, "src0", a, extent, repeats),
                        b.kind == Operand::Kind::absent
                            ? Stream::scalar(registers(op).compare[0], bit_width_of(type), repeats)
                            : Stream::of(op, "src1", b, extent, repeats),
                        choices_of(op, choices, mode, repeats)};
    const LaneJob job{.result = result, .sources = sources, .dependence = Dependence::chosen};
    run(op, job, computing(find_lanes(Opcode::select, type, type), {}));
    op.issue(record_of(job, Opcode::select, type, type));
  });
}

void abi::set_compare_register(const LocalRef& src, Site site) {
  vector::move_compare_register("SetCmpMask", src, false, site);
}

void abi::get_compare_register(const LocalRef& dst, Site site) {
  vector::move_compare_register("GetCmpMask", dst, true, site);
}

}  // namespace ascsim
