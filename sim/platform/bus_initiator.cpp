#include "sim/platform/bus_initiator.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "sim/platform/spawn.h"

namespace ascsim::platform {
namespace {

using sc_core::SC_ZERO_TIME;

// A b_transport that waits holds its thread, so this many such calls can be under way.
constexpr std::size_t kMostBlockingCalls = 256;
constexpr int kBlockingCallStackBytes = 256 << 10;

void describe(tlm::tlm_generic_payload& payload, bool write, std::uint64_t address,
              std::span<std::byte> bytes) {
  payload.set_command(write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  payload.set_address(address);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(bytes.data()));
  payload.set_data_length(bytes.size());
  payload.set_streaming_width(bytes.size());
  payload.set_dmi_allowed(false);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

}  // namespace

BusInitiator::Transaction::Transaction(tlm::tlm_mm_interface& pool) : tlm_generic_payload(&pool) {
  set_extension(&access);
}

BusInitiator::BusInitiator(const sc_core::sc_module_name& name, const NpuOptions& options)
    : sc_module(name), transport_(options.transport), longest_(options.max_transaction_bytes) {
  socket.bind(*this);
  SC_METHOD(begin_requests);
  sensitive << may_begin_;
  dont_initialize();
}

std::size_t BusInitiator::first_length(std::uint64_t address, std::size_t bytes) const {
  const std::uint64_t alignment = std::uint64_t{1} << std::countr_zero(address | longest_);
  return std::min<std::size_t>(alignment, std::bit_floor(bytes));
}

BusInitiator::Transaction& BusInitiator::prepare(bool write, std::uint64_t address,
                                                 std::size_t bytes) {
  if (unused_.empty()) {
    tlm_mm_interface& pool = *this;
    unused_.push_back(pool_.emplace_back(std::make_unique<Transaction>(pool)).get());
  }
  Transaction& transaction = *unused_.back();
  unused_.pop_back();
  transaction.acquire();
  transaction.bytes.resize(bytes);
  transaction.access = {};
  describe(transaction, write, address, transaction.bytes);
  return transaction;
}

void BusInitiator::free(tlm::tlm_generic_payload* payload) {
  payload->reset();
  unused_.push_back(static_cast<Transaction*>(payload));
}

void BusInitiator::send(Transaction& transaction) {
  waiting_.push_back(&transaction);
  if (requesting_ == nullptr) may_begin_.notify(SC_ZERO_TIME);
}

void BusInitiator::finish(Transaction& transaction, const sc_core::sc_time& delay) {
  std::exchange(transaction.on_response, {})(transaction, delay.value());
  transaction.release();
}

void BusInitiator::begin_requests() {
  if (transport_ == Transport::loosely_timed) return wake_a_thread();
  while (requesting_ == nullptr && !waiting_.empty()) {
    const sc_core::sc_time& now = sc_core::sc_time_stamp();
    if (request_ends_ > now) return may_begin_.notify(request_ends_ - now);
    Transaction& transaction = *(requesting_ = waiting_.front());
    waiting_.pop_front();
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = SC_ZERO_TIME;
    const tlm::tlm_sync_enum status = socket->nb_transport_fw(transaction, phase, delay);
    if (status == tlm::TLM_ACCEPTED) continue;
    end_request(delay);
    if (status == tlm::TLM_COMPLETED) {
      finish(transaction, delay);
    } else if (phase == tlm::BEGIN_RESP) {
      end_response_after(transaction, delay);
    }
  }
}

void BusInitiator::end_request(const sc_core::sc_time& delay) {
  requesting_ = nullptr;
  request_ends_ = sc_core::sc_time_stamp() + delay;
}

tlm::tlm_sync_enum BusInitiator::nb_transport_bw(tlm::tlm_generic_payload& payload,
                                                 tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  // BEGIN_RESP implies END_REQ. The base protocol lets any other phase be ignored.
  if (&payload == requesting_ && (phase == tlm::END_REQ || phase == tlm::BEGIN_RESP)) {
    end_request(delay);
    if (!waiting_.empty()) may_begin_.notify(delay);
  }
  if (phase == tlm::BEGIN_RESP) end_response_after(static_cast<Transaction&>(payload), delay);
  return tlm::TLM_ACCEPTED;
}

void BusInitiator::end_response_after(Transaction& transaction, const sc_core::sc_time& delay) {
  calls_.after(delay.value(), [this, &transaction] {
    tlm::tlm_phase phase = tlm::END_RESP;
    sc_core::sc_time ignored = SC_ZERO_TIME;
    socket->nb_transport_fw(transaction, phase, ignored);
    finish(transaction, SC_ZERO_TIME);
  });
}

// One thread serves a target that never waits. Another starts only when all are inside a call.
void BusInitiator::wake_a_thread() {
  if (waiting_.empty()) return;
  if (!idle_threads_.empty()) {
    idle_threads_.back()->notify();
    idle_threads_.pop_back();
  } else if (thread_events_.size() < kMostBlockingCalls) {
    spawn_thread("blocking_call", kBlockingCallStackBytes,
                 [this, &work = thread_events_.emplace_back()] {
                   while (true) {
                     transport_blocking();
                     idle_threads_.push_back(&work);
                     sc_core::wait(work);
                   }
                 });
  }
}

void BusInitiator::transport_blocking() {
  while (!waiting_.empty()) {
    Transaction& transaction = *waiting_.front();
    waiting_.pop_front();
    if (!waiting_.empty()) may_begin_.notify();  // it is heard only if this call waits
    sc_core::sc_time delay = SC_ZERO_TIME;
    socket->b_transport(transaction, delay);
    finish(transaction, delay);
  }
}

// An interconnect routes a debug transaction by its first address, so each has the shape of an
// ordinary one.
bool BusInitiator::access_directly(bool write, std::uint64_t address, std::span<std::byte> bytes) {
  tlm::tlm_generic_payload payload;
  for (bool tries_dmi = true; !bytes.empty();) {
    std::size_t moved = tries_dmi ? access_by_dmi(write, address, bytes) : 0;
    if (moved == 0) {
      tries_dmi = false;
      const std::size_t length = first_length(address, bytes.size());
      describe(payload, write, address, bytes.first(length));
      moved = std::min<std::size_t>(socket->transport_dbg(payload), length);
    }
    if (moved == 0) return false;
    address += moved;
    bytes = bytes.subspan(moved);
  }
  return true;
}

std::size_t BusInitiator::access_by_dmi(bool write, std::uint64_t address,
                                        std::span<std::byte> bytes) {
  tlm::tlm_generic_payload payload;
  describe(payload, write, address, bytes.first(1));
  tlm::tlm_dmi region;
  if (!socket->get_direct_mem_ptr(payload, region) ||
      !(write ? region.is_write_allowed() : region.is_read_allowed()) ||
      address < region.get_start_address() || address > region.get_end_address()) {
    return 0;
  }
  const std::size_t count =
      std::min<std::uint64_t>(bytes.size() - 1, region.get_end_address() - address) + 1;
  unsigned char* const memory = region.get_dmi_ptr() + (address - region.get_start_address());
  if (write) {
    std::memcpy(memory, bytes.data(), count);
  } else {
    std::memcpy(bytes.data(), memory, count);
  }
  return count;
}

}  // namespace ascsim::platform
