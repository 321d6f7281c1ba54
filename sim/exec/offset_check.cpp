// Warns where 32-bit arithmetic wraps on its way into an offset.
#include <fmt/core.h>

#include "sim/abi/instrumentation.h"
#include "sim/exec/operation.h"

namespace ascsim::abi {
namespace {

// An unsigned operand from here up is more likely a small negative number, such as the -1 of
// `row + dy`, whose wrap gives the result that was meant.
constexpr std::uint32_t kFirstNegative = 0xF000'0000;
constexpr std::int64_t kFourGib = std::int64_t{1} << 32;

__extension__ using Wide = __int128;

bool is_signed(OffsetArithmetic arithmetic) {
  return arithmetic == OffsetArithmetic::signed_add ||
         arithmetic == OffsetArithmetic::signed_multiply;
}

Wide exact_result(OffsetArithmetic arithmetic, std::int64_t first, std::uint32_t second,
                  std::int64_t first_negative) {
  const auto read = [&](std::int64_t bits) -> Wide {
    return bits >= first_negative ? bits - kFourGib : bits;
  };
  if (arithmetic == OffsetArithmetic::narrow) return first;
  if (arithmetic == OffsetArithmetic::shift) return read(first) * (Wide{1} << (second % 32));
  const bool adds =
      arithmetic == OffsetArithmetic::add || arithmetic == OffsetArithmetic::signed_add;
  return adds ? read(first) + read(second) : read(first) * read(second);
}

[[gnu::noinline]] void report_wrap(OffsetArithmetic arithmetic, Wide exact, Site site) {
  perform<false>("an offset", site, [&](Operation& op) {
    op.report(
        FindingKind::offset_overflow,
        [&] {
          const auto kept = static_cast<std::uint32_t>(exact);
          return fmt::format(
              "an offset of {} does not fit in 32 bits, and wraps to {}", exact,
              is_signed(arithmetic) ? std::int64_t{static_cast<std::int32_t>(kept)} : kept);
        },
        {{Site{}, "compute it in 64 bits: make an operand int64_t, and keep the result in one"}});
  });
}

[[gnu::noinline]] void check_large_offset(OffsetArithmetic arithmetic, std::int64_t first,
                                          std::uint32_t second, const char* file,
                                          std::uint32_t line) {
  const bool has_sign = is_signed(arithmetic);
  const auto fits = [&](Wide value) {
    return value >= INT32_MIN && value <= (has_sign ? Wide{INT32_MAX} : Wide{UINT32_MAX});
  };
  const Wide exact = exact_result(arithmetic, first, second, has_sign ? kFourGib / 2 : kFourGib);
  if (fits(exact)) return;
  const Core* core = Core::current();
  if (core == nullptr || !core->checks() || !core->in_kernel_code()) return;
  // Only in a buffer of over 4 GiB can a sum of offsets rightly grow so large.
  const bool may_be_negative =
      arithmetic != OffsetArithmetic::add ||
      std::ranges::none_of(core->launch().memory.buffers(),
                           [](const auto& buffer) { return buffer->bytes > kFourGib; });
  if (!has_sign && may_be_negative &&
      fits(exact_result(arithmetic, first, second, kFirstNegative))) {
    return;
  }
  report_wrap(arithmetic, exact, Site::here(file, line));
}

}  // namespace

void ascsim_check_offset(OffsetArithmetic arithmetic, std::int64_t first, std::uint32_t second,
                         const char* file, std::uint32_t line) {
  // Most operands are so small that neither their sum nor their product can wrap.
  const auto a = static_cast<std::uint64_t>(first);
  if (arithmetic != OffsetArithmetic::shift && (a | second) < (1U << 30) && a * second <= INT32_MAX)
    return;
  check_large_offset(arithmetic, first, second, file, line);
}

}  // namespace ascsim::abi
