// Mmad. It computes whole fractals of sums, so their padding follows that of the factors.
#include <fmt/core.h>

#include <cstring>

#include "sim/calls/cube/product_flow.h"
#include "sim/calls/cube/types.h"
#include "sim/calls/cube/unit_flags.h"
#include "sim/calls/library_state.h"

namespace ascsim::abi::cube {
namespace {

using namespace ascsim::cube;

constexpr std::int64_t kLargestSide = 4095;

void check_factor_types(const Operation& op, DataType sums, DataType left, DataType right) {
  require_type(op, left, factor_types(op.arch()));
  const TypeSet fp8(DataType::f8_e4m3, DataType::f8_e5m2);
  if ((left == right || (fp8.contains(left) && fp8.contains(right))) && sums == sum_type_of(left)) {
    return;
  }
  refuse_types(op, fmt::format("{} times {} into {}", name_of(left), name_of(right), name_of(sums)),
               fmt::format("{0} times {0} into {1}", name_of(left), name_of(sum_type_of(left))));
}

// The bias that the sums start from, if they do.
std::optional<LocalRef> bias_of(const Operation& op, const LocalRef& sums, const LocalRef* given,
                                const Product& product) {
  if (given == nullptr) {
    if (product.starts_at_zero || !product.starts_at_bias) return std::nullopt;
    return LocalRef{0, UINT32_MAX, LocalRef::kNoRegion, 0, 0, sums.type, Space::bias};
  }
  if (product.starts_at_zero) {
    op.warn(FindingKind::invalid_argument, "ignores its bias, since cmatrixInitVal is true");
    return std::nullopt;
  }
  if (given->space == Space::l0c && given->address == sums.address) return std::nullopt;
  require_space(op, "bias", *given, {Space::bias});
  if (given->type != sums.type) {
    refuse_types(op, fmt::format("a bias of {}", name_of(given->type)), name_of(sums.type));
  }
  return *given;
}

// All but the factors' data.
MatrixProduct plan_of(const Operation& op, DataType left, DataType right, const Product& product) {
  const bool on_2201 = op.arch() == Arch::dav_2201;
  if (product.disables_gemv && product.m == 1 && on_2201) {
    op.warn(FindingKind::unsupported, "obeys disableGemv on the 950 only");
  }
  MatrixProduct plan{.left = {.type = left},
                     .right = {.type = right},
                     .row_fractals = ceil_div(product.m, kFractalRows),
                     .column_fractals = ceil_div(product.n, kFractalRows),
                     .k = product.k,
                     .left_is_vector = product.m == 1 && (on_2201 || !product.disables_gemv),
                     .saturates = op.core.control().saturates_float16()};
  plan.right.grid.right = plan.column_fractals * kFractalBytes;
  if (plan.left_is_vector) {
    plan.left.grid.right = kBlockBytes;
  } else if (on_2201) {
    const std::int64_t k = product.aligns_k ? round_up(product.k, kFractalRows) : product.k;
    plan.left.grid.down = ceil_div(k, fractal_columns(bit_width_of(left))) * kFractalBytes;
  } else {
    plan.left.grid.right = plan.row_fractals * kFractalBytes;
  }
  const ControlRegister& control = op.core.control();
  if (left == DataType::f32 && control.get(ControlRegister::kHf32) != 0) {
    plan.hf32 = {on_2201 ? 11 : 10, control.get(ControlRegister::kHf32TiesToZero) == 0};
  }
  return plan;
}

// `row_fractals` is 0 for a vector.
const std::byte* read_factor(Operation& op, const char* role, const LocalRef& ref,
                             const FractalGrid& grid, std::int64_t row_fractals, std::int64_t k) {
  const Steps blocks{ceil_div(k, fractal_columns(bit_width_of(ref.type))), grid.right};
  const Footprint footprint = row_fractals == 0
                                  ? Footprint{0, kBlockBytes, blocks}
                                  : Footprint{0, kFractalBytes, blocks, {row_fractals, grid.down}};
  return op.read(role, ref, merged(footprint), kFractalBytes);
}

// Whether it can overtake the Mmad before it, in the sums that the two share.
bool can_overtake(CubeState& state, const Product& product, Range sums) {
  const bool is_small = is_small_product(product.m, product.n);
  const Range earlier = std::exchange(state.unfinished_sums, is_small ? sums : Range{});
  return is_small && earlier.overlaps(sums);
}

void compute_sums(std::byte* sums, const MatrixProduct& plan, const std::byte* bias,
                  bool starts_at_zero) {
  const std::int64_t rows = plan.row_fractals * kFractalRows;
  if (starts_at_zero) std::memset(sums, 0, plan.column_fractals * rows * kSumRowBytes);
  for (std::int64_t column = 0; bias != nullptr && column < plan.column_fractals; ++column) {
    for (std::int64_t row = 0; row < rows; ++row) {
      std::memcpy(sums + (column * rows + row) * kSumRowBytes, bias + column * kSumRowBytes,
                  kSumRowBytes);
    }
  }
  add_product(sums, plan);
  for (std::int64_t column = 0; plan.left_is_vector && column < plan.column_fractals; ++column) {
    std::memset(sums + column * kSumFractalBytes + kSumRowBytes, kUninitByte,
                kSumFractalBytes - kSumRowBytes);
  }
}

}  // namespace

void multiply(const LocalRef& sums, const LocalRef& left, const LocalRef& right,
              const LocalRef* given_bias, const Product& product, Site site) {
  perform("Mmad", site, [&](Operation& op) {
    op.on(Pipe::mac);
    require_space(op, "dst", sums, {Space::l0c});
    require_space(op, "fm", left, {Space::l0a});
    require_space(op, "filter", right, {Space::l0b});
    check_factor_types(op, sums.type, left.type, right.type);
    const auto side = [&](const char* name, std::int64_t value) {
      return static_cast<std::uint16_t>(op.in_range(name, value, 0, kLargestSide));
    };
    MatrixOp record{side("m", product.m), side("n", product.n), side("k", product.k), left.type};
    record.unit_flag = unit_flag_of(op, product.unit_flag);
    if (product.m * product.n * product.k == 0) return op.issue_scalar();

    MatrixProduct plan = plan_of(op, left.type, right.type, product);
    const std::optional<LocalRef> bias = bias_of(op, sums, given_bias, product);
    const bool accumulates = !product.starts_at_zero && !bias;
    const std::int64_t bytes = plan.row_fractals * plan.column_fractals * kSumFractalBytes;
    pass_unit_flags(op, Pipe::mac, record.unit_flag, {sums.address, bytes});

    plan.left.data = read_factor(op, "fm", left, plan.left.grid,
                                 plan.left_is_vector ? 0 : plan.row_fractals, product.k);
    plan.right.data =
        read_factor(op, "filter", right, plan.right.grid, plan.column_fractals, product.k);
    const std::byte* const bias_row =
        bias ? op.read("bias", *bias, {0, plan.column_fractals * kSumRowBytes}, kSumRowBytes)
             : nullptr;
    if (accumulates)
      op.use("dst", sums, {0, bytes}, AccessMode::read, {.alignment = 1, .in_order = true});
    const bool in_order =
        !can_overtake(*op.core.state.cube, product, bytes_from(sums.address, bytes));
    std::byte* const result = op.use("dst", sums, {0, bytes}, AccessMode::write,
                                     {.alignment = kSumFractalBytes, .in_order = in_order});
    op.flow(
        [&](Flow& flow) {
          describe_product(flow, op.core, plan,
                           {address_of(sums), address_of(left), address_of(right),
                            bias ? std::optional(address_of(*bias)) : std::nullopt, accumulates});
        },
        plan.left_is_vector);
    if (op.core.launch().options.values) {
      compute_sums(result, plan, bias_row, product.starts_at_zero);
    }
    record.hf32 = plan.hf32.fraction_bits != 0;
    record.result_offset = static_cast<std::uint32_t>(sums.address);
    op.issue(record);
  });
}

void set_mode(const char* call, MatrixMode mode, bool on, Site site) {
  set_register(call, site, [&](const Operation& op, CubeState& /*state*/) {
    // The order in which Mmad makes its fractals changes no value.
    if (mode == MatrixMode::row_major) return;
    const ControlRegister::Field field =
        mode == MatrixMode::hf32 ? ControlRegister::kHf32 : ControlRegister::kHf32TiesToZero;
    op.core.control().set(field, on ? 1 : 0);
    op.core.library.modes.set(op, field);
  });
}

}  // namespace ascsim::abi::cube
