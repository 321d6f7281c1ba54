#include "models/vcd_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

namespace ascsim {
namespace {

constexpr const char* kPreamble = "$version ascsim $end\n$timescale 1 ps $end\n";
constexpr std::int64_t kEndOfTime = std::numeric_limits<std::int64_t>::max();

// The format names a signal by a short code of printable characters.
std::string code_of(int signal) {
  constexpr int kDigits = '~' - '!' + 1;
  std::string code;
  do {
    code.push_back(static_cast<char>('!' + signal % kDigits));
  } while ((signal /= kDigits) > 0);
  return code;
}

}  // namespace

VcdWriter::VcdWriter(std::FILE* stream, const Chip& chip, const std::set<int>& cores)
    : Waves(chip, cores), stream_(stream) {
  write_header();
}

void VcdWriter::write_empty(std::FILE* stream) {
  fmt::print(stream, "{}$enddefinitions $end\n", kPreamble);
}

void VcdWriter::write_header() {
  fmt::print(stream_, "{}$scope module npu $end\n", kPreamble);
  std::string scope;  // with a dot after each level
  const auto leave_scopes_outside = [&](std::string_view name) {
    while (!name.starts_with(scope)) {
      scope.erase(scope.find_last_of('.', scope.size() - 2) + 1);
      fmt::print(stream_, "$upscope $end\n");
    }
  };
  for (int index = 0; index < std::ssize(signals()); ++index) {
    const auto& [name, bits, value] = signals()[index];
    leave_scopes_outside(name);
    for (std::size_t dot; (dot = name.find('.', scope.size())) != std::string::npos;) {
      fmt::print(stream_, "$scope module {} $end\n", name.substr(scope.size(), dot - scope.size()));
      scope = name.substr(0, dot + 1);
    }
    fmt::print(stream_, "$var wire {} {} {} [{}:0] $end\n", bits, code_of(index),
               name.substr(scope.size()), bits - 1);
  }
  leave_scopes_outside("");
  fmt::print(stream_, "$upscope $end\n$enddefinitions $end\n#0\n$dumpvars\n");
  for (int index = 0; index < std::ssize(signals()); ++index) write_value(index);
  fmt::print(stream_, "$end\n");
}

void VcdWriter::write_value(int signal) {
  fmt::print(stream_, "b{:b} {}\n", signals()[signal].value, code_of(signal));
}

void VcdWriter::write_until(std::int64_t time) {
  for (auto next = next_change(); next && *next < time; next = next_change()) {
    for (const int signal : advance_to(*next)) {
      if (launch_start_ + *next > written_) {
        fmt::print(stream_, "#{}\n", written_ = launch_start_ + *next);
      }
      write_value(signal);
    }
  }
}

void VcdWriter::on_clock(std::int64_t time) { write_until(time); }

void VcdWriter::end_launch(double task_us) {
  write_until(kEndOfTime);
  // A launch that stopped shows for a moment what its pipes were waiting for.
  constexpr std::int64_t kPause = 100'000;
  const std::int64_t last = written_ - launch_start_;
  const std::int64_t end =
      task_us > 0 ? std::max<std::int64_t>(last, std::llround(task_us * 1e6)) : last + kPause;
  come_to_rest(end);
  write_until(kEndOfTime);
  launch_start_ += end;
  if (launch_start_ > written_) fmt::print(stream_, "#{}\n", written_ = launch_start_);
}

void VcdWriter::drop_launch() {
  come_to_rest(written_ - launch_start_);
  write_until(kEndOfTime);
  launch_start_ = written_;
}

}  // namespace ascsim
