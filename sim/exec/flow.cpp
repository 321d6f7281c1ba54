#include "sim/exec/flow.h"

#include "sim/watch/watch.h"

namespace ascsim {

template <class Visit>
void Flow::for_each_garbage(Range bytes, Visit&& visit) const {
  if (bytes.begin < kFirstGmAddress) return core_.ub().written().for_each_unwritten(bytes, visit);
  const GmBuffer& buffer = *core_.launch().memory.at(bytes.begin);
  const std::int64_t origin = buffer.address;
  buffer.unwritten.for_each_in({bytes.begin - origin, bytes.end - origin}, [&](Range range) {
    visit(Range{origin + range.begin, origin + range.end});
  });
  const Range padding = bytes & Range{origin + buffer.bytes, bytes.end};
  if (!padding.empty()) visit(padding);
}

void Flow::add(Range to, Range from) {
  if (to.empty()) return;
  if (!found_.empty() && found_.back().bytes.end == to.begin) {
    found_.back().bytes.end = to.end;
    return;
  }
  GarbageOrigin origin;
  if (from.begin < kFirstGmAddress && !from.empty()) origin = core_.ub().origin_of(from.begin);
  found_.push_back({to, origin.call != nullptr ? origin : GarbageOrigin{call_, site_, from}});
}

void Flow::copy(std::int64_t to, std::int64_t from, std::int64_t bytes) {
  lanes({to}, {{from}}, bytes);
}

void Flow::lanes(Lanes to, std::initializer_list<Lanes> from, std::int64_t count) {
  if (count <= 0) return;
  for (const Lanes& source : from) {
    if (Watch* watch = core_.launch().watch) {
      watch->add_edge(core_.index(), {to.address, to.bits, source.address, source.bits, count});
    }
    const Range bytes{source.address, source.address + ceil_div(count * source.bits, 8)};
    for_each_garbage(bytes, [&](Range garbage) {
      const std::int64_t first = (garbage.begin - source.address) * 8 / source.bits;
      const std::int64_t end =
          std::min(ceil_div((garbage.end - source.address) * 8, source.bits), count);
      add({to.address + ceil_div(first * to.bits, 8), to.address + end * to.bits / 8}, garbage);
    });
  }
}

void Flow::compute(Range to, std::initializer_list<Range> from) {
  for (const Range& source : from) steered_by(to, source);
  Range first;
  for (const Range& source : from) {
    if (source.empty()) continue;
    for_each_garbage(source, [&](Range garbage) {
      if (first.empty()) first = garbage;
    });
    if (!first.empty()) return add(to, first);
  }
}

void Flow::garbage(Range to) { add(to, {}); }

void Flow::steered_by(Range to, Range index) {
  if (Watch* watch = core_.launch().watch; watch != nullptr && !to.empty() && !index.empty()) {
    watch->add_edge(core_.index(), {to.begin, 8 * to.size(), index.begin, 8 * index.size(), 1});
  }
}

void Flow::scalar(DataType type, const void* value) {
  if (Watch* watch = core_.launch().watch) watch->add_scalar(core_.index(), type, value);
}

bool Flow::written(Range bytes) const {
  bool written = true;
  if (!bytes.empty()) for_each_garbage(bytes, [&](Range /*garbage*/) { written = false; });
  return written;
}

}  // namespace ascsim
