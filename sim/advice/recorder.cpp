#include "sim/advice/recorder.h"

#include <algorithm>
#include <bit>
#include <boost/pfr/core.hpp>
#include <cstring>

#include "sim/report/analysis.h"

namespace ascsim::advice {
namespace {

constexpr std::int64_t kMostRecords = 1 << 19;  // which the cores share evenly
// Large records count as several, by the time that a replay takes for them.
constexpr std::int64_t kOpsLikeOneRecord = 16;
constexpr std::int64_t kBytesLikeOneRecord = 1 << 14;
constexpr std::int64_t kBytesLikeOneBurst = 512;
constexpr std::size_t kMostShapes = 1 << 14;
constexpr std::size_t kMostStoredOps = 1 << 17;

// Calls visit(x, y) for each pair of numbers or pointers in two aggregates, until one gives false.
template <class T, class Visit>
bool all_fields(const T& a, const T& b, Visit& visit) {
  if constexpr (std::is_scalar_v<T>) {
    return visit(a, b);
  } else if constexpr (requires { a.size(); }) {
    return std::ranges::equal(a, b, [&](auto& x, auto& y) { return all_fields(x, y, visit); });
  } else {
    return [&]<std::size_t... kAt>(std::index_sequence<kAt...>) {
      return (all_fields(boost::pfr::get<kAt>(a), boost::pfr::get<kAt>(b), visit) && ...);
    }
    (std::make_index_sequence<boost::pfr::tuple_size_v<T>>());
  }
}

template <class Work>
bool same_work(const Work& a, const Work& b) {
  std::equal_to<> equal;
  return all_fields(a, b, equal);
}

bool same_work(const VectorFunction& a, const VectorFunction& b) {
  return a.names == b.names && a.ops.size() == b.ops.size() &&
         (a.ops.empty() || std::memcmp(a.ops.data(), b.ops.data(), a.ops.size_bytes()) == 0);
}

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  return (std::rotl(hash, 23) ^ value) * 0x9E3779B97F4A7C15;
}

template <class Work>
std::uint64_t hash_of(const Work& work) {
  std::uint64_t hash = 0;
  auto add = [&]<class Field>(Field field, Field /*same*/) {
    if constexpr (std::is_pointer_v<Field>) {
      hash = mixed(hash, reinterpret_cast<std::uintptr_t>(field));
    } else {
      hash = mixed(hash, static_cast<std::uint64_t>(field));
    }
    return true;
  };
  all_fields(work, work, add);
  return hash;
}

// The runs of one function differ mostly in their addresses, which its first ops show.
std::uint64_t hash_of(const VectorFunction& function) {
  constexpr std::size_t kOpsHashed = 32;
  std::uint64_t hash = function.ops.size();
  for (const RegisterOp& op : function.ops.first(std::min(function.ops.size(), kOpsHashed))) {
    hash = mixed(hash, op.block << 8 | op.conflicts);
  }
  return hash;
}

LaunchOutcome outcome_of(const Report& report, const Profile& profile, const Chip& chip) {
  const Timing& timing = report.timing.value();
  const LaunchProfile& launch = profile.launches.front();
  // A core that starts early has time to spare.
  const double stagger_us =
      chip.values().at("launch.core_interval_ns").value / 1000 * (launch.cores - 1) / 2;
  const double uneven_us = (launch.slowest - launch.mean) / report.clock_mhz - stagger_us;
  const double fixed_us = start_up_us(profile, timing, report.clock_mhz);
  return {timing.task_us, fixed_us,
          std::min(uneven_us, timing.task_us - fixed_us - timing.hbm_busy_us)};
}

}  // namespace

Recorder::Recorder(const Chip& chip, const Workload& kernels)
    : recording_(std::make_shared<Recording>(chip)), table_(256, kNoShape) {
  recording_->settings = WorkloadSettings::of(kernels);
  const BlockLayout& layout = recording_->settings.layout;
  tapes_.assign(layout.cores(), {.room = kMostRecords / layout.cores(), .values = {}});
  if (layout.vector_cores > 0) recording_->kinds.push_back(*kernels.core_kind(0));
  if (layout.cube_cores > 0) {
    recording_->kinds.push_back(*kernels.core_kind(layout.first_cube_core()));
  }
}

void Recorder::begin_block(int core, int block) {
  const BlockLayout& layout = recording_->settings.layout;
  const int group = layout.group_of(block);
  if (!recording_->is_cut || group < layout.slots) groups_ = std::max(groups_, group + 1);
  CoreTape& tape = tapes_[core];
  tape.block = group < groups_ ? &blocks_.emplace_back(RecordedBlock{block, {}}) : nullptr;
  tape.values = {};
}

void Recorder::add(int core, std::span<const Instruction> records) {
  CoreTape& tape = tapes_[core];
  if (tape.block == nullptr) return;
  for (const Instruction& record : records) {
    const auto add_work = [&](const auto& work) { return add_record(tape, record, work); };
    if (std::visit(add_work, record.work)) continue;
    tape.block = nullptr;
    recording_->is_cut = true;
    return;
  }
}

// A recording holds each segment as a record of its own, since advice changes them one by one.
bool Recorder::add_record(CoreTape& tape, const Instruction& record, ScalarWorkList list) {
  std::string& bytes = tape.block->bytes;
  std::string& known = list_bytes_[list.works.data()];
  if (!known.empty() && tape.room >= std::ssize(list.works)) {
    tape.room -= std::ssize(list.works);
    bytes += known;
    return true;
  }
  const std::size_t start = bytes.size();
  for (const ScalarWork& work : list.works) {
    if (!add_record(tape, record, work)) return false;
  }
  known = bytes.substr(start);
  return true;
}

template <class Work>
bool Recorder::add_record(CoreTape& tape, const Instruction& record, Work work) {
  if (--tape.room < 0) return false;
  std::uint64_t value = 0;
  if constexpr (kMoves<Work>) value = std::exchange(*moving_field(work), 0);
  if constexpr (std::is_same_v<Work, VectorFunction>) {
    tape.room -= std::ssize(work.ops) / kOpsLikeOneRecord;
  }
  if constexpr (std::is_same_v<Work, Transfer>) {
    tape.room -= work.bursts * (work.burst_bytes + kBytesLikeOneBurst) / kBytesLikeOneRecord;
  }
  std::uint32_t shape = tape.last_shape == kNoShape ? kNoShape : links_[tape.last_shape].successor;
  if (shape == kNoShape || !is_shape(shape, record, work)) {
    shape = find_or_add(record, work);
    if (shape == kNoShape) return false;
    if (tape.last_shape != kNoShape) links_[tape.last_shape].successor = shape;
  }
  tape.last_shape = shape;
  write_varint(tape.block->bytes, shape);
  if constexpr (kMoves<Work>) {
    const std::uint64_t before = std::exchange(tape.values.of<Work>(record.pipe), value);
    write_varint(tape.block->bytes, zigzag(value - before));
  }
  return true;
}

template <class Work>
bool Recorder::is_shape(std::uint32_t index, const Instruction& record, const Work& work) const {
  const Instruction& shape = recording_->shapes[index];
  const auto* own = std::get_if<Work>(&shape.work);
  return own != nullptr && shape.site.line == record.site.line && shape.call == record.call &&
         shape.site.file == record.site.file && shape.site.caller == record.site.caller &&
         shape.pipe == record.pipe && same_work(*own, work);
}

template <class Work>
std::uint32_t Recorder::find_or_add(const Instruction& record, const Work& work) {
  const std::uint64_t hash =
      mixed(hash_of(work), std::uint64_t{record.site.caller} << 32 | record.site.line << 8 |
                               record.work.index()) >>
      32;
  std::size_t at = hash & (table_.size() - 1);
  for (; table_[at] != kNoShape; at = (at + 1) & (table_.size() - 1)) {
    if (links_[table_[at]].hash == hash && is_shape(table_[at], record, work)) return table_[at];
  }
  if (links_.size() == kMostShapes) return kNoShape;
  Work kept = work;
  if constexpr (std::is_same_v<Work, VectorFunction>) {
    if (stored_ops_ + work.ops.size() > kMostStoredOps) return kNoShape;
    stored_ops_ += work.ops.size();
    const auto ops = std::make_shared<std::vector<RegisterOp>>(work.ops.begin(), work.ops.end());
    recording_->storage.push_back(ops);
    kept.ops = *ops;
  }
  const std::uint32_t index = table_[at] = static_cast<std::uint32_t>(links_.size());
  recording_->shapes.push_back({record.call, record.site, record.pipe, kept});
  links_.push_back({hash});
  if (2 * links_.size() > table_.size()) grow_table();
  return index;
}

void Recorder::grow_table() {
  table_.assign(4 * table_.size(), kNoShape);
  for (std::uint32_t index = 0; index < links_.size(); ++index) {
    std::size_t at = links_[index].hash & (table_.size() - 1);
    while (table_[at] != kNoShape) at = (at + 1) & (table_.size() - 1);
    table_[at] = index;
  }
}

std::shared_ptr<const Adviser> Recorder::finish(const Report& report, const Profile& profile) {
  Recording& recording = *recording_;
  recording.settings.layout.groups = groups_;
  recording.blocks.assign(std::move_iterator(blocks_.begin()), std::move_iterator(blocks_.end()));
  recording.outcome = outcome_of(report, profile, recording.chip);
  recording.ub_buffers = report.ub_buffers;
  for (const CallProfile& call : profile.calls) {
    if (call.l2_hit_bytes > 0) recording.hits.push_back({call.site, call.hit_share()});
  }
  return std::move(recording_);
}

}  // namespace ascsim::advice
