// Finds tasks that use the same bytes of GM while nothing orders them.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "sim/check/finding.h"
#include "sim/machine/global_memory.h"
#include "sim/streams/gm_use.h"
#include "sim/streams/stream_order.h"

namespace ascsim {

struct TaskUse {
  StreamTask task;
  std::string name;  // of a kernel or an acl call
  Site site{};
  const void* caller = nullptr;  // in place of a site: where the acl call returns to
  GmUse use{};
};

// Like the checks inside a kernel it looks only at order, so it finds a race on every run.
class StreamRaces {
 public:
  explicit StreamRaces(const GlobalMemory& memory) : memory_(memory) {}

  // Takes a task that has ended, and returns a warning for the first race that it has. Each pair
  // of calls is reported once. Tasks may come in any order.
  std::optional<Finding> add(TaskUse ended);
  // All tasks so far have been added, and every later one comes after `known`.
  void forget(const StreamClock& known);

 private:
  using Call = std::tuple<std::string, std::uint32_t, const void*>;

  std::optional<Finding> check(const TaskUse& earlier, const TaskUse& later);

  const GlobalMemory& memory_;
  std::map<int, std::deque<TaskUse>> tasks_;  // the latest of each stream
  std::set<std::pair<Call, Call>> reported_;
};

}  // namespace ascsim
