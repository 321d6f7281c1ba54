#include "sim/report/profile.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <tuple>

namespace ascsim {
namespace {

auto identity_of(const CallProfile& call) {
  return std::tuple(std::string_view(call.site.file), call.site.line, std::string_view(call.call),
                    call.cube, call.pipe, call.issue);
}

}  // namespace

void CallProfile::add(const CallProfile& other) {
  count += other.count;
  busy += other.busy;
  critical += other.critical;
  conflict += other.conflict;
  for (int reason = 0; reason < kStallCount; ++reason) stalls[reason] += other.stalls[reason];
  bytes += other.bytes;
  l2_hit_bytes += other.l2_hit_bytes;
  repeats += other.repeats;
  assumed += other.assumed;
}

void Profile::merge_calls() {
  std::ranges::stable_sort(calls, {}, identity_of);
  std::vector<CallProfile> merged;
  for (const CallProfile& call : calls) {
    if (!merged.empty() && identity_of(merged.back()) == identity_of(call)) {
      merged.back().add(call);
    } else {
      merged.push_back(call);
    }
  }
  calls = std::move(merged);
}

std::shared_ptr<const Profile> total_profile(std::span<const Report> reports) {
  if (reports.size() == 1) return reports.front().profile;
  auto sum = std::make_shared<Profile>();
  double offset = 0;
  for (const Report& report : reports) {
    if (!report.profile) return nullptr;
    const Profile& next = *report.profile;
    sum->calls.insert(sum->calls.end(), next.calls.begin(), next.calls.end());
    sum->launch_cycles += next.launch_cycles;
    sum->core_start_cycles += next.core_start_cycles;
    for (const FunctionProfile& function : next.functions) merge_into(sum->functions, function);
    add_to(sum->least_vector_cycles, next.least_vector_cycles);
    for (const LaunchProfile& launch : next.launches) {
      sum->launches.emplace_back(launch).start += offset;
    }
    append_tracks(sum->tracks, next.tracks, offset);
    offset += report.task_us() * report.clock_mhz;
  }
  sum->merge_calls();
  return sum;
}

}  // namespace ascsim
