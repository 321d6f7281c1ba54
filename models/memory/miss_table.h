// L2's record of the requests that wait for GM. It stays empty if GM gives its times at once.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "models/memory/ticks.h"

namespace ascsim::models {

class MissTable {
 public:
  struct Miss {
    int awaited = 0;    // transactions with GM, and other misses
    Ticks arrived = 0;  // the time at which the latest of them ended
    std::optional<std::int64_t> filled_segment;
    std::vector<std::shared_ptr<Miss>> followers;
    std::function<void(Ticks arrived)> respond;
  };

  // ---- These concern the request that L2 is handling now.

  // Pass the result to arrive() when GM responds.
  std::shared_ptr<Miss> wait_for_gm() { return wait(); }
  // It hits a segment whose data may still be on its way.
  void wait_for_fill(std::int64_t segment) {
    if (filling_.empty()) return;
    const auto found = filling_.find(segment);
    if (found != filling_.end()) found->second->followers.push_back(wait());
  }
  // It has fetched sectors of this segment.
  void fills(std::int64_t segment) {
    if (!must_wait()) return;
    current_->filled_segment = segment;
    filling_[segment] = current_.get();
  }
  bool must_wait() const { return current_ != nullptr; }
  // Ends the handling of a request that must wait.
  void then(std::function<void(Ticks arrived)> respond) {
    std::exchange(current_, {})->respond = std::move(respond);
  }

  // ---- Later.

  void arrive(Miss& first, Ticks time) {
    // Followers may form a chain that is too long for recursion.
    std::vector<std::shared_ptr<Miss>> released;
    count_arrival(first, time, released);
    for (std::size_t i = 0; i < released.size(); ++i) count_arrival(*released[i], time, released);
  }

 private:
  const std::shared_ptr<Miss>& wait() {
    if (current_ == nullptr) current_ = std::make_shared<Miss>();
    ++current_->awaited;
    return current_;
  }

  void count_arrival(Miss& miss, Ticks time, std::vector<std::shared_ptr<Miss>>& released) {
    miss.arrived = std::max(miss.arrived, time);
    if (--miss.awaited > 0) return;
    if (miss.filled_segment) {
      const auto found = filling_.find(*miss.filled_segment);
      if (found != filling_.end() && found->second == &miss) filling_.erase(found);
    }
    miss.respond(miss.arrived);
    for (auto& follower : std::exchange(miss.followers, {}))
      released.push_back(std::move(follower));
  }

  std::shared_ptr<Miss> current_;
  std::unordered_map<std::int64_t, Miss*> filling_;  // the latest miss that fills each segment
};

}  // namespace ascsim::models
