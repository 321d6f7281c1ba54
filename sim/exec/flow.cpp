#include "sim/exec/flow.h"

namespace ascsim {

template <class Visit>
void Flow::for_each_uninit(Range bytes, Visit&& visit) const {
  if (const Space space = space_of(bytes.begin); space != Space::gm) {
    const std::int64_t base = first_address_of(space);
    return core_.state.memory(space).written().for_each_unwritten(
        shifted(bytes, -base), [&](Range range) { visit(shifted(range, base)); });
  }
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
  UninitOrigin origin;
  if (const Space space = space_of(from.begin); space != Space::gm && !from.empty()) {
    origin = core_.state.memory(space).origin_of(from.begin - first_address_of(space));
  }
  found_.push_back({to, origin.call != nullptr ? origin : UninitOrigin{call_, site_, from}});
}

void Flow::copy(std::int64_t to, std::int64_t from, std::int64_t bytes) {
  lanes({to}, {{from}}, bytes);
}

void Flow::lanes(Lanes to, std::initializer_list<Lanes> from, std::int64_t count) {
  if (count <= 0) return;
  for (const Lanes& source : from) {
    core_.stream.data_flow(&ExecutionListener::on_dependence,
                           LaneDependence{to.address, to.bits, source.address, source.bits, count});
    const Range bytes{source.address, source.address + ceil_div(count * source.bits, 8)};
    for_each_uninit(bytes, [&](Range uninit) {
      const std::int64_t first = (uninit.begin - source.address) * 8 / source.bits;
      const std::int64_t end =
          std::min(ceil_div((uninit.end - source.address) * 8, source.bits), count);
      add({to.address + ceil_div(first * to.bits, 8), to.address + end * to.bits / 8}, uninit);
    });
  }
}

void Flow::compute(Range to, std::initializer_list<Range> from) {
  for (const Range& source : from) steered_by(to, source);
  Range first;
  for (const Range& source : from) {
    if (source.empty()) continue;
    for_each_uninit(source, [&](Range uninit) {
      if (first.empty()) first = uninit;
    });
    if (!first.empty()) return add(to, first);
  }
}

void Flow::uninit(Range to) { add(to, {}); }

void Flow::steered_by(Range to, Range index) {
  if (to.empty() || index.empty()) return;
  core_.stream.data_flow(&ExecutionListener::on_dependence,
                         LaneDependence{to.begin, 8 * to.size(), index.begin, 8 * index.size(), 1});
}

void Flow::scalar(DataType type, const void* value) {
  core_.stream.data_flow(&ExecutionListener::on_scalar_operand, type, value);
}

bool Flow::written(Range bytes) const {
  bool written = true;
  if (!bytes.empty()) for_each_uninit(bytes, [&](Range /*uninit*/) { written = false; });
  return written;
}

}  // namespace ascsim
