#include "sim/abi/debug.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "sim/exec/operation.h"
#include "sim/isa/float16.h"

namespace ascsim::abi {
namespace {

// Of the text, and of the dumps, that a report keeps.
constexpr std::size_t kMaxKeptBytes = 64 << 20;
constexpr std::size_t kDeviceDumpBytes = 30 << 10;

std::string c_format_list(const char* format, std::va_list arguments) {
  char* text = nullptr;
  const int length = vasprintf(&text, format, arguments);
  if (length < 0) return "";
  const std::unique_ptr<char, void (*)(void*)> owner(text, std::free);
  return {text, static_cast<std::size_t>(length)};
}

std::string c_format(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::string text = c_format_list(format, arguments);
  va_end(arguments);
  return text;
}

// `flags` is the directive up to its length and conversion: "%-8.3".
std::string format_argument(const std::string& flags, char conversion, const PrintArgument& value) {
  using Kind = PrintArgument::Kind;
  const bool is_signed = value.kind == Kind::integer;
  const auto whole = static_cast<long long>(value.bits);
  if (conversion == 's' && value.kind == Kind::pointer)
    return c_format((flags + 's').c_str(), value.bits);
  if (conversion == 'p') return c_format((flags + 'p').c_str(), value.bits);
  if (conversion == 'c') return c_format((flags + 'c').c_str(), static_cast<int>(whole));
  if (std::strchr("fFeEgGaA", conversion) != nullptr || value.kind == Kind::real) {
    const double real = value.kind == Kind::real ? value.real
                        : is_signed              ? static_cast<double>(whole)
                                                 : static_cast<double>(value.bits);
    return c_format(
        (flags + (std::strchr("FeEgGaA", conversion) != nullptr ? conversion : 'f')).c_str(), real);
  }
  if (std::strchr("uxXo", conversion) == nullptr) return c_format((flags + "lld").c_str(), whole);
  const int unused_bits = 64 - 8 * std::max<int>(value.bytes, 4);
  return c_format((flags + "ll" + conversion).c_str(), value.bits << unused_bits >> unused_bits);
}

std::string format_message(const Message& message) {
  std::string text;
  int used = 0;
  for (const char* at = message.format; *at != '\0';) {
    if (*at != '%' || at[1] == '%') {
      text += *at;
      at += *at == '%' ? 2 : 1;
      continue;
    }
    const char* flags_end = at + 1 + std::strspn(at + 1, "-+ #0123456789.*");
    const char* conversion = flags_end + std::strspn(flags_end, "hlLzjt");
    if (*conversion == '\0' || used + std::count(at, flags_end, '*') >= message.count) {
      return text + at;
    }
    std::string flags;
    for (; at != flags_end; ++at) {
      flags += *at == '*' ? std::to_string(static_cast<int>(message.arguments[used++].bits))
                          : std::string(1, *at);
    }
    text += format_argument(flags, *conversion, message.arguments[used++]);
    at = conversion + 1;
  }
  return text;
}

void echo(const Operation& op, const std::string& text) {
  if (op.core.launch().options.echo) std::fwrite(text.data(), 1, text.size(), stdout);
}

int print_text(const Operation& op, const std::string& text) {
  echo(op, text);
  std::string& printed = op.core.launch().report.printed;
  if (printed.size() < kMaxKeptBytes) {
    printed += text;
    if (printed.size() >= kMaxKeptBytes) printed += "\n[ascsim keeps only the first 64 MiB]\n";
  }
  return static_cast<int>(text.size());
}

std::string format_element(DataType type, const char* data) {
  const int size = size_of(type);
  std::uint64_t bits = 0;
  std::memcpy(&bits, data, size);
  switch (type) {
    case DataType::f16:
      return fmt::format("{}", half_to_float(bits));
    case DataType::bf16:
      return fmt::format("{}", bfloat16_to_float(bits));
    case DataType::f32:
      return fmt::format("{}", float_from_bits(bits));
    case DataType::f64:
      return fmt::format("{}", __builtin_bit_cast(double, bits));
    case DataType::i8:
    case DataType::i16:
    case DataType::i32:
    case DataType::i64:
      return fmt::format("{}",
                         static_cast<std::int64_t>(bits << (64 - 8 * size)) >> (64 - 8 * size));
    default:
      return fmt::format("{}", bits);
  }
}

void keep_dump(const Operation& op, const Dump& dump, DataType type, std::string bytes) {
  const int size = size_of(type);
  if (bytes.size() > kDeviceDumpBytes) {
    op.warn(FindingKind::invalid_argument,
            "shows more than the 30 KiB that a device keeps for each core by default");
  }
  if (op.core.launch().options.echo) {
    std::string text = fmt::format("DumpTensor: desc={}, block={}, type={}\n[", dump.tag,
                                   index_in_kind(op.core.block()), name_of(type));
    for (std::size_t at = 0; at + size <= bytes.size(); at += size) {
      text += (at > 0 ? ", " : "") + format_element(type, &bytes[at]);
    }
    echo(op, text + "]\n");
  }
  LaunchState& launch = op.core.launch();
  launch.dumped_bytes += bytes.size() + sizeof(TensorDump);
  if (launch.dumped_bytes > kMaxKeptBytes) {
    op.stop(FindingKind::invalid_argument, "DumpTensor: this launch has dumped more than 64 MiB");
  }
  const std::span<const std::uint32_t> given(dump.shape, dump.rank);
  std::size_t shaped_bytes = size;
  for (const std::uint32_t extent : given) shaped_bytes *= extent;
  const bool fits = !given.empty() && shaped_bytes <= bytes.size();
  const auto shape = fits ? std::vector(given.begin(), given.end())
                          : std::vector{static_cast<std::uint32_t>(bytes.size() / size)};
  if (fits) bytes.resize(shaped_bytes);
  launch.report.dumps.push_back(
      {op.site, index_in_kind(op.core.block()), dump.tag, type, shape, std::move(bytes)});
}

}  // namespace

int print(const Message& message) {
  return perform("printf", Core::current() != nullptr ? Core::current()->last_site() : Site{},
                 [&](Operation& op) { return print_text(op, format_message(message)); });
}

void fail_assertion(const char* condition, const Message& message, Site site) {
  std::string (*const describe)(const char*, const Message&) = [](const char* condition,
                                                                  const Message& message) {
    std::string text = format_message(message);
    while (text.ends_with('\n')) text.pop_back();
    return fmt::format("assertion '{}' failed{}{}", condition, text.empty() ? "" : ": ", text);
  };
  if (Core::current() == nullptr) {
    std::fprintf(stderr, "%s:%u: %s\n", site.file, site.line, describe(condition, message).c_str());
    std::abort();
  }
  perform("assert", site,
          [&](Operation& op) { op.stop(FindingKind::assertion, describe(condition, message)); });
  __builtin_unreachable();
}

void trap(Site site) {
  perform("Trap", site,
          [](Operation& op) { op.stop(FindingKind::assertion, "the kernel calls Trap"); });
  __builtin_unreachable();
}

// A dump shows values in program order. It orders nothing and takes no time, so that adding one
// neither hides a race nor changes an estimate.
void dump(const LocalRef& tensor, const Dump& dump, Site site) {
  perform("DumpTensor", site, [&](Operation& op) {
    op.in_range("the size in bytes", dump.bytes, 0, kLocalWindowBytes);
    const std::byte* data = peek(op, "the tensor", tensor, dump.bytes);
    keep_dump(op, dump, tensor.type, std::string(reinterpret_cast<const char*>(data), dump.bytes));
  });
}

void dump(const GmRef& tensor, const Dump& dump, Site site) {
  perform("DumpTensor", site, [&](Operation& op) {
    op.in_range("the size in bytes", dump.bytes, 0, kMaxKeptBytes);
    const GmOperand gm = peek(op, "the tensor", tensor, dump.bytes);
    std::string bytes(dump.bytes, '\0');
    gm.load(bytes.data(), 0, dump.bytes);
    keep_dump(op, dump, tensor.type, std::move(bytes));
  });
}

// The kernel-facing headers rename the C library's functions to these.
extern "C" int ascsim_printf(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const int length = Core::current() == nullptr
                         ? std::vprintf(format, arguments)
                         : perform("printf", Core::current()->last_site(), [&](Operation& op) {
                             return print_text(op, c_format_list(format, arguments));
                           });
  va_end(arguments);
  return length;
}

extern "C" [[noreturn]] void ascsim_assert_fail(const char* condition, const char* file,
                                                unsigned line, const char* /*function*/) {
  fail_assertion(condition, {}, Site::here(file, line));
}

}  // namespace ascsim::abi
