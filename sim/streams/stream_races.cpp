#include "sim/streams/stream_races.h"

#include <fmt/core.h>

#include "sim/support/code_sites.h"

namespace ascsim {
namespace {

constexpr std::size_t kTasksKeptForAStream = 1024;

std::string describe_task(const TaskUse& user) {
  if (user.task.stream == StreamTask::kHost) return user.name;
  if (user.task.stream == 0) return user.name + " on the default stream";
  return fmt::format("{} on stream {}", user.name, user.task.stream);
}

Site site_of(const TaskUse& user, CodeSites& sites) {
  if (user.caller == nullptr) return user.site;
  return sites.resolve(sites.site_of(static_cast<const char*>(user.caller) - 1, Site()));
}

}  // namespace

std::optional<Finding> StreamRaces::add(TaskUse ended) {
  ended.use.finish();
  std::optional<Finding> finding;
  for (const auto& [stream, others] : tasks_) {
    if (stream == ended.task.stream) continue;
    for (auto other = others.rbegin(); other != others.rend() && !finding; ++other) {
      if (other->task.is_in(ended.task.after)) break;  // and so are all before it
      const bool other_first = other->task.number < ended.task.number;
      finding = other_first ? check(*other, ended) : check(ended, *other);
    }
  }
  std::deque<TaskUse>& own = tasks_[ended.task.stream];
  own.push_back(std::move(ended));
  if (own.size() > kTasksKeptForAStream) own.pop_front();
  return finding;
}

void StreamRaces::forget(const StreamClock& known) {
  tasks_.erase(StreamTask::kHost);
  for (auto& [stream, tasks] : tasks_) {
    while (!tasks.empty() && tasks.front().task.is_in(known)) tasks.pop_front();
  }
}

std::optional<Finding> StreamRaces::check(const TaskUse& earlier, const TaskUse& later) {
  if (earlier.task.stream == StreamTask::kHost || earlier.task.is_in(later.task.after)) return {};
  const std::optional<GmUse::Conflict> conflict = later.use.conflict_with(earlier.use);
  const auto call_of = [](const TaskUse& user) {
    return Call{user.name, user.site.line, user.caller};
  };
  if (!conflict || !reported_.emplace(call_of(earlier), call_of(later)).second) return {};

  const GmBuffer* const buffer = memory_.at(conflict->bytes.begin);
  const Range offsets = shifted(conflict->bytes, buffer != nullptr ? -buffer->address : 0);
  const bool by_host = later.task.stream == StreamTask::kHost;
  const char* const verb = later.name == "aclrtFree" ? "frees"
                           : conflict->writes        ? "writes"
                                                     : "reads";
  CodeSites sites;
  return Finding{
      .kind = by_host ? FindingKind::missing_sync : FindingKind::stream_race,
      .site = site_of(later, sites),
      .message =
          fmt::format("{} {} bytes {}..{} of {}, which {} may still be {}", describe_task(later),
                      verb, offsets.begin, offsets.end - 1, buffer != nullptr ? buffer->name : "GM",
                      describe_task(earlier), conflict->other_writes ? "writing" : "reading"),
      .notes = {{site_of(earlier, sites), fmt::format("{} was enqueued here", earlier.name)},
                {Site{}, by_host ? "call aclrtSynchronizeStream first"
                                 : "order the two with aclrtRecordEvent and aclrtStreamWaitEvent, "
                                   "or give them to one stream"}},
      .severity = Severity::warning,
      .bytes = conflict->bytes};
}

}  // namespace ascsim
