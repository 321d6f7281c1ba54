// A memory that answers in every way that the base protocol allows.
#pragma once

#include <gtest/gtest.h>

#include <bit>
#include <cstring>
#include <deque>
#include <random>
#include <systemc>
#include <tlm>
#include <vector>

#include "models/system/timed_calls.h"

namespace ascsim::test {

enum class Answers : std::uint8_t {
  annotating,  // b_transport adds to the delay
  waiting,     // b_transport waits
  four_phases,
  any_shortcut,  // nb_transport, with a path through the phases and latencies chosen at random
};
enum class BackDoor : std::uint8_t { none, debug, dmi };

// Several initiators may be bound to it, unless it is to answer nb_transport.
class TestMemory : public sc_core::sc_module, private tlm::tlm_fw_transport_if<> {
 public:
  tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 0> socket{"socket"};
  std::vector<unsigned char> bytes = std::vector<unsigned char>(4 << 20, 0xA5);
  sc_core::sc_time latency{200, sc_core::SC_NS};
  bool fails = false;
  std::int64_t written_by_transactions = 0;
  std::size_t longest_access = 0;

  TestMemory(const sc_core::sc_module_name& name, Answers answers, BackDoor back_door)
      : sc_module(name), answers_(answers), back_door_(back_door) {
    socket.bind(*this);
  }

  std::vector<std::int32_t> words_at(std::uint64_t address, std::size_t count) const {
    std::vector<std::int32_t> words(count);
    std::memcpy(words.data(), &bytes[address], count * 4);
    return words;
  }
  void put(std::uint64_t address, const std::vector<std::int32_t>& words) {
    std::memcpy(&bytes[address], words.data(), words.size() * 4);
  }

 private:
  using Payload = tlm::tlm_generic_payload;

  bool move_bytes(Payload& payload) {
    const std::size_t length = payload.get_data_length();
    longest_access = std::max(longest_access, length);
    if (fails || payload.get_address() + length > bytes.size()) return false;
    unsigned char* const own = &bytes[payload.get_address()];
    unsigned char* const theirs = payload.get_data_ptr();
    std::memcpy(payload.is_write() ? own : theirs, payload.is_write() ? theirs : own, length);
    return true;
  }

  void execute(Payload& payload) {
    const unsigned length = payload.get_data_length();
    EXPECT_TRUE(std::has_single_bit(length) && payload.get_address() % length == 0);
    payload.set_response_status(move_bytes(payload) ? tlm::TLM_OK_RESPONSE
                                                    : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    written_by_transactions += payload.is_write() ? length : 0;
  }

  void b_transport(Payload& payload, sc_core::sc_time& delay) override {
    if (answers_ == Answers::waiting) {
      wait(delay + latency);
      delay = sc_core::SC_ZERO_TIME;
    } else {
      delay += latency;
    }
    execute(payload);
  }

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    if (phase == tlm::END_RESP) {
      responding_ = false;
      calls_.after(delay.value(), [this] { respond(); });
      return tlm::TLM_COMPLETED;
    }
    const bool at_random = answers_ == Answers::any_shortcut;
    const unsigned path = at_random ? random_() % 5 : 0;
    const models::Ticks accept = at_random ? random_() % 3000 : 0;
    if (path >= 3 && !responding_) {
      execute(payload);
      delay += sc_core::sc_time::from_value(accept);
      phase = tlm::BEGIN_RESP;
      responding_ = path == 3;
      return responding_ ? tlm::TLM_UPDATED : tlm::TLM_COMPLETED;
    }
    calls_.after(
        delay.value() + accept + (at_random ? random_() % latency.value() : latency.value()),
        [this, &payload] {
          execute(payload);
          executed_.push_back(&payload);
          respond();
        });
    if (path == 1) {
      delay += sc_core::sc_time::from_value(accept);
      phase = tlm::END_REQ;
      return tlm::TLM_UPDATED;
    }
    if (path == 0) {  // on the other paths, BEGIN_RESP ends the request
      calls_.after(delay.value(),
                   [this, &payload, accept] { call_back(payload, tlm::END_REQ, accept); });
    }
    return tlm::TLM_ACCEPTED;
  }

  void respond() {
    while (!responding_ && !executed_.empty()) {
      Payload& payload = *executed_.front();
      executed_.pop_front();
      responding_ = call_back(payload, tlm::BEGIN_RESP, 0) == tlm::TLM_ACCEPTED;
    }
  }

  tlm::tlm_sync_enum call_back(Payload& payload, tlm::tlm_phase phase, models::Ticks ticks) {
    auto delay = sc_core::sc_time::from_value(ticks);
    return socket->nb_transport_bw(payload, phase, delay);
  }

  unsigned transport_dbg(Payload& payload) override {
    return back_door_ == BackDoor::debug && move_bytes(payload) ? payload.get_data_length() : 0;
  }

  // Each region is one page, so that a buffer spans several.
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& region) override {
    const std::uint64_t page = payload.get_address() / 4096 * 4096;
    if (back_door_ != BackDoor::dmi || page >= bytes.size()) return false;
    region.set_dmi_ptr(&bytes[page]);
    region.set_start_address(page);
    region.set_end_address(page + 4095);
    region.allow_read_write();
    return true;
  }

  Answers answers_;
  BackDoor back_door_;
  models::TimedCalls calls_{"calls"};
  std::deque<Payload*> executed_;
  bool responding_ = false;
  std::mt19937 random_{1};
};

}  // namespace ascsim::test
