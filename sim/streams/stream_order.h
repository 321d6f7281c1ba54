// The order that streams, events and the host's waits give to the tasks of a device.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace ascsim {

// A vector clock: for each stream, how many of its first tasks are meant.
class StreamClock {
 public:
  int streams() const { return static_cast<int>(counts_.size()); }
  std::uint64_t operator[](int stream) const { return stream < streams() ? counts_[stream] : 0; }

  void raise(int stream, std::uint64_t count) {
    if (stream >= streams()) counts_.resize(stream + 1);
    counts_[stream] = std::max(counts_[stream], count);
  }
  void join(const StreamClock& other) {
    for (int stream = 0; stream < other.streams(); ++stream) raise(stream, other[stream]);
  }

 private:
  std::vector<std::uint64_t> counts_;
};

// A launch, a copy or a fill.
struct StreamTask {
  static constexpr int kHost = -1;  // in place of a stream, for what the host does itself

  int stream = 0;
  std::uint64_t serial = 0;  // in its stream, from 1
  std::uint64_t number = 0;  // among all tasks, in the order in which the host gave them
  StreamClock after{};       // the tasks that must end before it starts

  bool is_in(const StreamClock& clock) const { return stream != kHost && serial <= clock[stream]; }
};

// A stream is known by its handle, and has a number. The default stream has the handle null and the
// number 0. No stream waits for another unless an event tells it to.
class StreamOrder {
 public:
  StreamTask add_task(const void* stream) {
    const int number = number_of(stream);
    StreamClock& clock = clocks_[number];
    clock.join(host_);
    StreamTask task{number, clock[number] + 1, ++tasks_, clock};
    clock.raise(number, task.serial);
    return task;
  }
  StreamTask add_host_task() { return {StreamTask::kHost, 0, ++tasks_, host_}; }

  // What has ended when the stream has done all that it has been given so far.
  StreamClock end_of(const void* stream) {
    StreamClock clock = clocks_[number_of(stream)];
    clock.join(host_);
    return clock;
  }
  StreamClock end_of_all() const {
    StreamClock all;
    for (const StreamClock& clock : clocks_) all.join(clock);
    return all;
  }
  // What the host has waited for.
  const StreamClock& host() const { return host_; }
  // Whether another stream has a task that nobody has waited for before the next task of this one.
  bool has_unordered_task(const void* stream) {
    const StreamClock before = end_of(stream);
    for (int other = 0; other < std::ssize(clocks_); ++other) {
      if (clocks_[other][other] > before[other]) return true;
    }
    return false;
  }

  void stream_waits(const void* stream, const StreamClock& clock) {
    clocks_[number_of(stream)].join(clock);
  }
  void host_waits(const StreamClock& clock) { host_.join(clock); }
  // The host must have waited for the stream. A later stream gets its number.
  void remove(const void* stream) {
    if (const auto entry = numbers_.extract(stream)) unused_.push_back(entry.mapped());
  }

 private:
  int number_of(const void* stream) {
    if (stream == nullptr) return 0;
    const auto [entry, is_new] = numbers_.try_emplace(stream, static_cast<int>(clocks_.size()));
    if (is_new && unused_.empty()) {
      clocks_.emplace_back();
    } else if (is_new) {
      entry->second = unused_.back();
      unused_.pop_back();
    }
    return entry->second;
  }

  std::vector<StreamClock> clocks_{1};  // by stream
  std::map<const void*, int> numbers_;
  std::vector<int> unused_;
  StreamClock host_;
  std::uint64_t tasks_ = 0;
};

}  // namespace ascsim
