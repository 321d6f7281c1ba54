// The requests that a transfer engine has in flight, one for each line, and the data path that
// they pass on their way back.
#pragma once

#include <algorithm>
#include <list>
#include <optional>
#include <vector>

#include "models/core/interfaces.h"

namespace ascsim::models {

// How fast one copy moves. Times are in cycles.
struct CopyPath {
  double cycles_per_byte = 0;  // of the port to the local memory
  double link_cycles_per_byte = 0;
  double added_latency = 0;  // to that of the memory
  double least_latency = 0;  // from the link to the port
};

// A transaction is settled when its latency is known and all earlier ones are settled. Only then
// do its lines free their slots. If GM gives its times at once, that happens as it is sent.
class RequestWindow {
 public:
  RequestWindow(MemoryInterface& memory, int slots) : memory_(&memory), slot_free_(slots) {}

  // The first cycle, from `earliest` on, in which another transaction may be sent.
  std::optional<double> next_slot(double earliest) {
    if (!unsettled_.empty() && !settle_until(lines_sent_ + 1)) return std::nullopt;
    return std::max({earliest, sent_, slot_free_[next_slot_]});
  }
  // `cycle` comes from next_slot(). Returns the bytes that hit in L2.
  std::int64_t send(const MemoryRequest& request, double cycle, const CopyPath& path);
  // The cycle in which the last line so far is sent.
  std::optional<double> last_sent();

  // When the last transaction so far has passed the port. If that is not known yet, take_end()
  // gives it later. Such ends come in the order in which they were asked for.
  std::optional<double> end_of_last();
  std::optional<double> take_end();

 private:
  struct Transaction {
    std::int64_t address = 0;
    std::int64_t bytes = 0;
    bool write = false;
    double sent = 0;
    double link_start = 0;
    CopyPath path;
    MemoryReply reply;
    bool end_is_wanted = false;
  };

  // Returns whether the first `lines` lines have all found a slot.
  bool settle_until(std::uint64_t lines);
  void settle(const Transaction& transaction, double latency);

  MemoryInterface* memory_;
  std::vector<double> slot_free_;  // a ring: when each slot is free again
  std::size_t next_slot_ = 0;      // of the next line to be sent
  std::size_t settled_slot_ = 0;   // of the next line to be settled
  std::uint64_t lines_sent_ = 0;
  std::uint64_t lines_settled_ = 0;
  double sent_ = 0;       // the latest line that is known to have been sent
  double port_free_ = 0;  // of the data path to or from the local memory
  double link_free_ = 0;  // when the latest line has passed the link to L2
  std::list<Transaction> unsettled_;
  std::list<double> ends_;
};

}  // namespace ascsim::models
