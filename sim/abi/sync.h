// Flags, barriers and the other ways to order pipes and cores.
#pragma once

#include <cstdint>

#include "sim/abi/refs.h"

// Global and unscoped, as on the device.
enum pipe_t : std::uint8_t {
  PIPE_S,
  PIPE_V,
  PIPE_M,
  PIPE_MTE1,
  PIPE_MTE2,
  PIPE_MTE3,
  PIPE_ALL,
  PIPE_FIX
};

namespace ascsim::abi {

struct Event {
  pipe_t from;
  pipe_t to;
};

void set_flag(Event event, std::int64_t id, Site site);
void wait_flag(Event event, std::int64_t id, Site site);
void pipe_barrier(pipe_t pipe, Site site);

// The lowest id that no queue and no earlier reservation holds.
std::int8_t find_event_id(Event event, bool reserve, Site site);
void release_event_id(Event event, std::int64_t id, Site site);

std::uint8_t allocate_mutex(Site site);
void release_mutex(std::int64_t id, Site site);
void lock_mutex(pipe_t pipe, std::int64_t id, Site site);
void unlock_mutex(pipe_t pipe, std::int64_t id, Site site);

void set_cross_core_flag(int mode, pipe_t pipe, std::int64_t id, Site site);
void wait_cross_core_flag(int mode, pipe_t pipe, std::int64_t id, Site site);
void sync_all(bool vector_cores_only, Event pipes, Site site);

// These signal through 32-byte slots of a GM workspace.
void sync_all(const GmRef& slots, const LocalRef& scratch, std::int64_t cores, Site site);
void signal_block(const GmRef& slots, const LocalRef& scratch, std::int64_t block,
                  std::int64_t event, Site site);
void await_block(const GmRef& slots, const LocalRef& scratch, std::int64_t block,
                 std::int64_t event, Site site);
void start_block_order(const GmRef& slots, const LocalRef& scratch, Site site);
void await_previous_block(const GmRef& slots, const LocalRef& scratch, Site site);
void notify_next_block(const GmRef& slots, const LocalRef& scratch, Site site);
// A GroupBarrier: each member that arrives counts its rounds in a 512-byte slot.
void arrive_in_group(const GmRef& slots, std::int64_t member, std::int64_t members, Site site);
void await_group(const GmRef& slots, std::int64_t members, std::int32_t round, Site site);

}  // namespace ascsim::abi
