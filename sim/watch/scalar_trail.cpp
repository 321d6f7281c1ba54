#include "sim/watch/scalar_trail.h"

#include <algorithm>
#include <utility>

namespace ascsim::watch {
namespace {

constexpr std::size_t kReadsKept = 256;
// Scalars get the addresses between those of the local memories and those of the registers.
constexpr std::int64_t kFirstScalarAddress = kFirstRegisterAddress / 2;
static_assert(kSpaceCount * kLocalWindowBytes <= kFirstScalarAddress);

}  // namespace

void ScalarTrail::add_read(const StepRef& step, std::string value) {
  const CallOperand source = step->operands.front();
  const Range bytes = bytes_from(kFirstScalarAddress + next_offset_, std::ssize(value));
  next_offset_ = (next_offset_ + bytes.size()) % (kFirstScalarAddress / 2);
  step->operands.push_back(
      {{"value", source.type, true, {bytes.begin, bytes.size()}}, "", bytes.begin});
  step->edges.push_back({bytes.begin, 8, source.footprint.address, 8, bytes.size()});
  reads_.push_back({{bytes.begin, std::move(value), step}, source.type});
  ++unused_;
  if (reads_.size() > kReadsKept) reads_.pop_front();
}

void ScalarTrail::connect(WatchedStep& step, const std::string& value, bool is_store) {
  const auto counts = [&](const Read& read) { return is_store || read.type != DataType::other; };
  const std::size_t unused = std::exchange(unused_, 0);
  const auto same = std::find_if(reads_.rbegin(), reads_.rend(), [&](const Read& read) {
    return read.value.bytes == value && counts(read);
  });
  const bool is_copy = same != reads_.rend();
  if (is_copy && (unused == 0 || std::cmp_less(same - reads_.rbegin(), unused))) {
    return depend_on(step, "copied from", {*same});
  }
  std::vector<Read> fresh;
  std::copy_if(reads_.end() - std::min<std::ptrdiff_t>(unused, std::ssize(reads_)), reads_.end(),
               std::back_inserter(fresh), counts);
  if (!fresh.empty()) {
    if (unused > reads_.size()) fresh.front().value.writer = forgotten_step();
    computed_ = {value, std::move(fresh)};
  } else if (is_copy) {
    return depend_on(step, "copied from", {*same});
  } else if (value.empty() || value != computed_.value) {
    return;
  }
  depend_on(step, "perhaps from", computed_.from);
}

void ScalarTrail::depend_on(WatchedStep& step, const char* role, const std::vector<Read>& reads) {
  Range results;
  for (const NamedOperand& operand : step.operands) {
    if (operand.written) results = results | operand.footprint.hull();
  }
  if (results.empty()) return;
  for (const Read& read : reads) {
    const Range bytes = read.value.range();
    if (NamedOperand& last = step.operands.back();
        last.role == role && last.type == read.type && last.footprint.hull().end == bytes.begin) {
      last.footprint.bytes += bytes.size();
    } else {
      step.operands.push_back(
          {{role, read.type, false, {bytes.begin, bytes.size()}}, "", bytes.begin});
    }
    step.edges.push_back({results.begin, 8 * results.size(), bytes.begin, 8 * bytes.size(), 1});
    const auto place =
        std::ranges::lower_bound(step.sources, bytes.begin, {}, &SourceBytes::address);
    if (place == step.sources.end() || place->address != bytes.begin) {
      step.sources.insert(place, read.value);
    }
  }
}

}  // namespace ascsim::watch
