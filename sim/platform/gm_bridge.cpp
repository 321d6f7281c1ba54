#include "sim/platform/gm_bridge.h"

#include <fmt/core.h>

#include <algorithm>

namespace ascsim::platform {
namespace {

using models::Ticks;

Ticks ticks_now() { return sc_core::sc_time_stamp().value(); }

// Calls visit(address, offset, count) for each part of a transaction that can lie in one buffer.
template <class Visit>
void for_each_part(Range bytes, Visit visit) {
  for (std::int64_t at = bytes.begin; at < bytes.end; at += kGmAlignment) {
    visit(at, at - bytes.begin, std::min(kGmAlignment, bytes.end - at));
  }
}

}  // namespace

GmBridge::GmBridge(const sc_core::sc_module_name& name, GlobalMemory& memory,
                   const NpuOptions& options)
    : sc_module(name), mirror_(memory), bus_("bus", options) {
  l2.bind(*this);
}

tlm::tlm_sync_enum GmBridge::nb_transport_fw(tlm::tlm_generic_payload& payload,
                                             tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  const std::uint64_t write = payload.is_write() ? *open_writes_.insert(++writes_).first : 0;
  const auto respond = [this, &payload, write](Ticks after) {
    if (write != 0) {
      calls_.after(after, [this, write] {
        open_writes_.erase(write);
        answered_.notify();
      });
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    tlm::tlm_phase response = tlm::BEGIN_RESP;
    auto time = sc_core::sc_time::from_value(after);
    l2->nb_transport_bw(payload, response, time);
  };
  calls_.after(delay.value(), [this, &payload, respond] {
    transfer(
        payload.is_write() ? Purpose::write : Purpose::time_a_read,
        bytes_from(static_cast<std::int64_t>(payload.get_address()), payload.get_data_length()),
        *payload.get_extension<models::AccessExtension>(), respond);
  });
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

void GmBridge::transfer(Purpose purpose, Range bytes, const models::AccessExtension& access,
                        std::function<void(Ticks)> on_done) {
  const auto split = std::make_shared<Split>(Split{1, 0, std::move(on_done)});
  while (!bytes.empty()) {
    const auto length =
        static_cast<std::int64_t>(bus_.first_length(bytes.begin - kFirstGmAddress, bytes.size()));
    Range piece = bytes_from(bytes.begin, length);
    // L2 may still have dirty lines of a buffer that is gone. The memory must not get those.
    const bool skips = purpose == Purpose::write && !mirror_.holds(piece);
    if (skips) piece.end = std::min(piece.end, piece.begin + kGmAlignment);
    bytes.begin = piece.end;
    if (skips && !mirror_.holds(piece)) continue;
    auto& transaction =
        bus_.prepare(purpose == Purpose::write, piece.begin - kFirstGmAddress, piece.size());
    transaction.access = access;
    if (purpose == Purpose::write) {
      for_each_part(piece, [&](std::int64_t address, std::int64_t offset, std::int64_t count) {
        mirror_.read(address, std::span(transaction.bytes).subspan(offset, count));
      });
    }
    transaction.on_response = [=, this](const BusInitiator::Transaction& answered, Ticks delay) {
      if (answered.is_response_error()) {
        on_error(fmt::format("the memory answered {} for address {:#x}",
                             answered.get_response_string(), piece.begin - kFirstGmAddress));
      } else if (purpose != Purpose::time_a_read) {
        for_each_part(piece, [&](std::int64_t address, std::int64_t offset, std::int64_t count) {
          const auto part = std::span(answered.bytes).subspan(offset, count);
          purpose == Purpose::write ? mirror_.note_written(address, part)
                                    : mirror_.take(address, part);
        });
      }
      count_response(*split, delay);
    };
    ++split->unanswered;
    bus_.send(transaction);
  }
  count_response(*split, 0);
}

void GmBridge::count_response(Split& split, Ticks delay) {
  split.done = std::max(split.done, ticks_now() + delay);
  if (--split.unanswered == 0) split.on_done(split.done - ticks_now());
}

void GmBridge::wait_for_writes() {
  const std::uint64_t last = writes_;
  while (!open_writes_.empty() && *open_writes_.begin() <= last) sc_core::wait(answered_);
}

bool GmBridge::exchange_directly(const GmMirror::Run& run) {
  const std::int64_t address = run.bytes.begin;
  std::vector<std::byte> bytes(run.bytes.size());
  if (run.changed) mirror_.read(address, bytes);
  if (!bus_.access_directly(run.changed, address - kFirstGmAddress, bytes)) return false;
  run.changed ? mirror_.note_written(address, bytes) : mirror_.take(address, bytes);
  return true;
}

void GmBridge::exchange(Range bytes, Direction direction,
                        const std::function<void()>& check_may_wait) {
  int unanswered = 0;
  for (const GmMirror::Run& run : mirror_.runs_in(bytes)) {
    if ((!run.changed && direction == Direction::to_memory) || exchange_directly(run)) continue;
    check_may_wait();
    ++unanswered;
    transfer(run.changed ? Purpose::write : Purpose::take_values, run.bytes, {}, [&](Ticks delay) {
      calls_.after(delay, [&] {
        --unanswered;
        answered_.notify();
      });
    });
  }
  while (unanswered > 0) sc_core::wait(answered_);
}

}  // namespace ascsim::platform
