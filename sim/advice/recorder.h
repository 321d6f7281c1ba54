// Makes a launch's Recording. It runs whenever the profile is on, so each record must be cheap.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "models/workload.h"
#include "sim/advice/record_coding.h"
#include "sim/advice/recording.h"
#include "sim/report/profile.h"

namespace ascsim::advice {

// Of a long launch it keeps only the start, so its memory and its time have a fixed bound.
class Recorder {
 public:
  // It asks `kernels` for their settings, and for no batch.
  Recorder(const Chip& chip, const Workload& kernels);

  void begin_block(int core, int block);
  void add(int core, std::span<const Instruction> records);
  // The launch has run to its end, and `profile` is its profile.
  std::shared_ptr<const Adviser> finish(const Report& report, const Profile& profile);

 private:
  static constexpr std::uint32_t kNoShape = ~std::uint32_t{0};

  struct CoreTape {
    RecordedBlock* block = nullptr;  // null once it has stopped
    std::int64_t room = 0;           // in records
    std::uint32_t last_shape = kNoShape;
    MovingValues values;
  };
  struct ShapeLinks {
    std::uint64_t hash = 0;
    std::uint32_t successor = kNoShape;  // that followed it last
  };

  // These fail if there is no room for the record, or for its shape.
  bool add_record(CoreTape& tape, const Instruction& record, ScalarWorkList list);
  template <class Work>
  bool add_record(CoreTape& tape, const Instruction& record, Work work);
  template <class Work>
  std::uint32_t find_or_add(const Instruction& record, const Work& work);
  template <class Work>
  bool is_shape(std::uint32_t index, const Instruction& record, const Work& work) const;
  void grow_table();

  std::shared_ptr<Recording> recording_;
  std::deque<RecordedBlock> blocks_;
  std::vector<CoreTape> tapes_;
  std::vector<ShapeLinks> links_;     // by shape
  std::vector<std::uint32_t> table_;  // a hash table of shapes
  boost::unordered_flat_map<const ScalarWork*, std::string> list_bytes_;
  std::size_t stored_ops_ = 0;
  int groups_ = 0;  // begun
};

}  // namespace ascsim::advice
