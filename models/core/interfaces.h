// The interfaces through which the units of a core meet. Times are in core cycles. No call waits:
// one whose answer is not known yet returns nothing, and its caller asks again later.
#pragma once

#include <optional>
#include <systemc>

#include "models/core/moment.h"
#include "sim/lowering/vector_lowering.h"

namespace ascsim::models {

// A pipe, as the scalar unit sees it.
class PipeInterface : public virtual sc_core::sc_interface {
 public:
  virtual Pipe pipe() const = 0;
  // The time from which its queue has had room for one more instruction. Null while it is full.
  virtual const Moment* room() const = 0;
  // When all of its instructions are complete.
  virtual std::optional<Moment> drained() const = 0;
  // `code` is that of a VectorOp. `awaited` is the source of an Await, unless that is the scalar
  // unit.
  virtual void push(const Instruction& instruction, const lowering::VectorCode& code, Moment issued,
                    PipeInterface* awaited) = 0;
  // Fills `result` with the time at which this block's first `count` instructions are complete,
  // now or as soon as it is known.
  virtual void when_complete(std::uint64_t count, std::optional<Moment>& result) = 0;
};

// The flags between the pipes of a core, and those between blocks.
class FlagInterface : public virtual sc_core::sc_interface {
 public:
  virtual void set(Flag flag, Moment fired) = 0;
  virtual void set(SetCrossCore flag, Moment fired) = 0;
  // The scalar unit has issued this set, which may fire much later.
  virtual void note_issue(SetCrossCore flag, Moment issued) = 0;
  // These consume a set, and return when it fired.
  virtual std::optional<Moment> take(Flag flag) = 0;
  virtual std::optional<Moment> take(WaitCrossCore flag, Pipe waiter) = 0;
};

// The bytes lie in one segment.
struct MemoryRequest {
  std::int64_t address = 0;
  std::int64_t bytes = 0;
  bool write = false;
  CacheHint hint = CacheHint::normal;
  bool atomic = false;
  bool unaligned = false;    // part of a burst that starts inside a sector
  bool short_burst = false;  // a burst that is shorter than a block of UB
  bool scalar = false;       // from the scalar unit's data cache
  bool posted = false;       // nobody will ask for its latency
};

struct MemoryReply {
  std::optional<double> latency;  // if it is known at once
  std::uint64_t ticket = 0;       // otherwise, for latency_of()
  std::int64_t hit_bytes = 0;
};

// A core's way to L2 and GM.
class MemoryInterface : public virtual sc_core::sc_interface {
 public:
  // The core's clock must allow an access at `cycle`.
  virtual MemoryReply send(const MemoryRequest& request, double cycle) = 0;
  // Gives each latency once. The core wakes whenever one becomes known.
  virtual std::optional<double> latency_of(std::uint64_t ticket) = 0;
  // Takes the link to L2 for `cycles`, from `cycle` on or when it is free. Returns that start.
  virtual double take_link(double cycle, double cycles) = 0;
  // Names an address that will soon be used. This only speeds up the host.
  virtual void announce(std::int64_t address) = 0;
};

}  // namespace ascsim::models
