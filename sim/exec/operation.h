// One API call in progress. Every exported call has this shape:
//
//   perform("Abs", site, [&](Operation& op) {
//     op.on(Pipe::vector);
//     const std::byte* in = op.read("src", src, {.bytes = bytes});  // bounds, alignment, races
//     std::byte* out = op.write("dst", dst, {.bytes = bytes});
//     op.flow([&](Flow& flow) { flow.lanes({dst.address, 32}, {{src.address, 32}}, count); });
//     ... compute the values ...
//     op.issue(VectorOp{...});
//   });
#pragma once

#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "sim/abi/refs.h"
#include "sim/exec/core.h"
#include "sim/exec/flow.h"

namespace ascsim {

// The GM side of a call, once checked. Offsets count from the operand's own start.
class GmOperand {
 public:
  GmOperand(GmBuffer& buffer, std::int64_t start) : buffer_(&buffer), start_(start) {}

  std::int64_t address() const { return buffer_->address + start_; }  // simulated
  GmBuffer& buffer() const { return *buffer_; }

  // The buffer's padding is not host memory: it reads as garbage, and what is stored there is lost.
  void load(void* to, std::int64_t offset, std::int64_t bytes) const;
  void store(std::int64_t offset, const void* from, std::int64_t bytes) const;

 private:
  GmBuffer* buffer_;
  std::int64_t start_;
};

class Operation {
 public:
  Operation(Core& core, const char* call, Site site) : core(core), call(call), site(site) {}

  Core& core;
  const char* const call;  // never freed
  const Site site;

  Arch arch() const { return core.arch(); }

  // ---- Findings.

  // What the kernel can survive; dropped with checks off. message() gives the text, and is called
  // only for the first finding of its kind at this line.
  template <class Message>
  void report(FindingKind kind, Message&& message, std::initializer_list<Note> notes = {},
              std::optional<Severity> severity = {}) const {
    if (!core.checks()) return;
    const Site other = notes.size() > 0 ? notes.begin()->site : Site{};
    const auto describe = [&](Finding& finding) {
      finding.message = message();
      finding.notes = notes;
    };
    core.launch().findings.add(kind, core.block(), site, other, describe, severity);
  }
  // For what runs as expected here and is not promised by the vendor. The call's name comes first.
  void warn(FindingKind kind, const char* message) const {
    report(
        kind, [&] { return call + (" " + std::string(message)); }, {}, Severity::warning);
  }
  // What ends the launch.
  [[noreturn]] void stop(FindingKind kind, std::string message, std::vector<Note> notes = {}) const;

  // Stops with `unsupported` on the other architecture. `what` defaults to the call's name.
  void require(Arch needed, const char* what = nullptr) const {
    if (arch() != needed) stop_for_arch(needed, what);
  }
  // Stops with `invalid-argument` outside [low, high].
  std::int64_t in_range(const char* name, std::int64_t value, std::int64_t low,
                        std::int64_t high) const {
    if (value < low || value > high) stop_for_range(name, value, low, high);
    return value;
  }
  // What the device sees of `value` in a field of `bits` bits; a change is a `field-overflow`.
  template <class Field>
  Field narrow(const char* name, std::int64_t value, const char* advice = "",
               int bits = 8 * sizeof(Field)) const {
    if (!core.narrowed_fields().empty()) value = core.narrowed_fields().meant(name, value);
    const auto kept = static_cast<Field>(
        bits < 64 && std::is_unsigned_v<Field> ? value & ((std::int64_t{1} << bits) - 1) : value);
    if (static_cast<std::int64_t>(kept) != value) report_overflow(name, value, kept, bits, advice);
    return kept;
  }

  // ---- Operands. A footprint's address counts from the reference, to which the result points.
  // An empty footprint still has its address checked. Bytes outside UB stop the launch, so the
  // result is always safe to use within the footprint. `role` is the parameter's name.

  void on(Pipe pipe) { pipe_ = pipe; }  // for the operands and the record that follow
  const std::byte* read(const char* role, const abi::UbRef& ref, const Footprint& footprint,
                        std::int64_t alignment = kBlockBytes) {
    return use(role, ref, footprint, alignment, AccessMode::read);
  }
  std::byte* write(const char* role, const abi::UbRef& ref, const Footprint& footprint,
                   std::int64_t alignment = kBlockBytes) {
    return use(role, ref, footprint, alignment, AccessMode::write);
  }
  // These check where the bytes lie, and nothing else.
  std::byte* peek(const char* role, const abi::UbRef& ref, std::int64_t bytes) const;
  GmOperand peek(const char* role, const abi::GmRef& ref, std::int64_t bytes) const {
    return place(role, ref, {.bytes = bytes}, AccessMode::read, 1);
  }
  // `cached` is for scalar accesses through the core's data cache.
  GmOperand use(const char* role, const abi::GmRef& ref, const Footprint& footprint,
                AccessMode mode, std::int64_t alignment = 1, bool cached = false);
  // The tensor that a raw UB pointer stands for: it runs to the end of the buffer there.
  abi::UbRef ref_at(const char* role, const void* pointer) const;
  // Inside a vector function: the register that the following operands load or store.
  void through_register(const void* vector_register) { vector_register_ = vector_register; }
  // The GM operands that follow send or poll a signal between blocks.
  void signals() { signals_ = true; }
  // Of the atomic operands that follow; see Access::combination.
  void combines(Opcode combination) { combination_ = combination; }
  // Said after a fault in the following operands, if one has several pieces.
  void advise(const char* advice) { advice_ = advice; }

  // ---- The written bit.

  // Marks the results of write(). describe(Flow&) is called only if an operand holds garbage, a
  // value is watched, or `always`. Without a call to flow(), issue() marks the results as written.
  template <class Describe>
  void flow(Describe&& describe, bool always = false) {
    if (!core.checks()) return;
    if (reads_garbage_ || always || watched_) {
      Flow flow(core, call, site, pending().garbage);
      describe(flow);
    }
    mark_results();
  }
  // Reports garbage in bytes whose value steers the kernel: a scalar that it reads, or an address.
  void require_written(Range bytes) {
    if (reads_garbage_) report_garbage_in(bytes);
  }

  // `message` says what harm the garbage does.
  void report_garbage(const std::string& message, const Flow::Garbage& garbage) const;

  // ---- The record.

  void issue(const Instruction::Work& work) { issue(pipe_, work); }
  void issue(Pipe pipe, const Instruction::Work& work) {
    if (has_results_) mark_results();
    core.issue({call, site, pipe, work});
  }

  void issue_scalar(ScalarCall::Job job = ScalarCall::Job::simple) {
    issue(Pipe::scalar, ScalarCall{job});
  }
  // Notes in the report that this call's instructions are our guess at the vendor's.
  void approximate(const char* name = nullptr) const {
    core.launch().report.approximate_calls.emplace(name != nullptr ? name : call);
  }

  // For accesses through raw pointers, which the checker sees and timing does not.
  void untimed() { timed_ = false; }

 private:
  // Kept by the core, so that a call allocates nothing.
  struct Pending {
    std::vector<std::pair<GmBuffer*, Footprint>> results;  // no buffer for UB
    std::vector<Flow::Garbage> garbage;
  };
  Pending& pending() const { return core.state<Pending>(); }

  [[noreturn]] void stop_for_arch(Arch needed, const char* what) const;
  [[noreturn]] void stop_for_range(const char* name, std::int64_t value, std::int64_t low,
                                   std::int64_t high) const;
  void report_overflow(const char* name, std::int64_t value, std::int64_t kept, int bits,
                       const char* advice) const;

  std::byte* use(const char* role, const abi::UbRef& ref, Footprint footprint,
                 std::int64_t alignment, AccessMode mode);
  void check_placement(const char* role, const abi::UbRef& ref, const Footprint& footprint,
                       std::int64_t alignment, AccessMode mode) const;
  void check_placement(const char* role, const abi::GmRef& ref, const GmBuffer* buffer,
                       const Footprint& footprint, std::int64_t alignment, AccessMode mode) const;
  [[noreturn]] void stop_for_stray(const char* role, const abi::GmRef& ref) const;
  GmOperand place(const char* role, const abi::GmRef& ref, Footprint footprint, AccessMode mode,
                  std::int64_t alignment) const;
  void await(const PerPipe<std::uint64_t>& counts);

  void show_to_watch(const char* role, DataType type, const Footprint& footprint, AccessMode mode);
  void mark_results();
  void report_garbage_in(Range bytes);

  Pipe pipe_ = Pipe::scalar;
  bool reads_garbage_ = false;
  bool has_results_ = false;
  bool timed_ = true;
  bool signals_ = false;
  std::optional<Opcode> combination_;
  bool watched_ = false;  // a watch has been shown an operand
  const void* vector_register_ = nullptr;
  const char* advice_ = nullptr;
};

// Throws std::logic_error, which names the call, unless this thread is running a kernel.
[[noreturn]] void fail_outside_kernel(const char* call, Site site);
// To be called in a handler: stops the launch for the exception in flight.
void stop_for_exception(const Operation& operation);

// Runs body(Operation&) as one API call and returns its result. Calls may nest. After a fault it
// does not return: the kernel's frames are dropped without unwinding.
template <class Body>
auto perform(const char* call, Site site, Body&& body) {
  Core* const core = Core::current();
  if (core == nullptr) fail_outside_kernel(call, site);
  Operation operation(*core, call, site);
  const Operation* const outer = core->enter(&operation, site);
  try {
    if constexpr (std::is_void_v<decltype(body(operation))>) {
      body(operation);
      return core->leave(outer);
    } else {
      const auto result = body(operation);
      core->leave(outer);
      return result;
    }
  } catch (...) {
    if (outer != nullptr) throw;
    stop_for_exception(operation);
  }
  core->abandon();
}

}  // namespace ascsim
