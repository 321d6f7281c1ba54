#include "models/memory/memory_port.h"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <utility>

namespace ascsim::models {

MemoryPort::Transaction::Transaction() {
  static std::array<unsigned char, kSegmentBytes> scratch;
  set_data_ptr(scratch.data());
  set_extension(&access);
}

void MemoryPort::throw_error(const tlm::tlm_generic_payload& payload) {
  throw std::runtime_error(fmt::format("the memory model answered {} for address {:#x}",
                                       payload.get_response_string(), payload.get_address()));
}

MemoryPort::Transaction* MemoryPort::take_transaction() {
  if (unused_.empty()) return pool_.emplace_back(std::make_unique<Transaction>()).get();
  Transaction* const transaction = unused_.back();
  unused_.pop_back();
  return transaction;
}

void MemoryPort::on_response(Continuation continuation) {
  Transaction& sent = *std::exchange(next_, take_transaction());
  sent.continuation = std::move(continuation);
  next_->access = sent.access;
}

tlm::tlm_sync_enum MemoryPort::nb_transport_bw(tlm::tlm_generic_payload& payload,
                                               tlm::tlm_phase& /*phase*/, sc_core::sc_time& delay) {
  auto& answered = static_cast<Transaction&>(payload);
  std::exchange(answered.continuation, {})(delay.value());
  unused_.push_back(&answered);
  return tlm::TLM_COMPLETED;
}

}  // namespace ascsim::models
