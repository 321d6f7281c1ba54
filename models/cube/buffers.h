// The memories of a cube core. They hold no values, only what decides time: the rate of each one's
// port, and the unit flags of L0C.
#pragma once

#include <deque>
#include <optional>
#include <systemc>

#include "models/config/parameters.h"
#include "models/core/moment.h"

namespace ascsim::models {

// The rate of a cube core's link to L2, in GB/s. Its measured rates are those of its own ports.
inline constexpr double kLinkWithoutLimit = 1e9;

class WritePortInterface : public virtual sc_core::sc_interface {
 public:
  virtual Space space() const = 0;
  virtual Number bytes_per_cycle() const = 0;
};

// L1, L0A, L0B, the bias table or the scale buffer. Reading one is never slower than writing the
// memory that its data goes to.
class OperandBuffer : public sc_core::sc_module, public WritePortInterface {
 public:
  OperandBuffer(const sc_core::sc_module_name& name, Space space, Number bytes_per_cycle)
      : sc_module(name), space_(space), bytes_per_cycle_(bytes_per_cycle) {}

  Space space() const override { return space_; }
  Number bytes_per_cycle() const override { return bytes_per_cycle_; }

 private:
  Space space_;
  Number bytes_per_cycle_;
};

// A unit's port to each of the buffers that it writes.
class WritePorts : public sc_core::sc_port<WritePortInterface, 0> {
 public:
  using sc_port::sc_port;

  // Throws std::logic_error if the unit has no path to that buffer.
  Number bytes_per_cycle(Space space);
};

// When an Mmad or a Fixpipe has finished with the first and the last of its blocks of L0C.
struct Passage {
  Moment first;
  double last = 0;
};

// `count` numbers the instructions of a pipe within a block, as an Await does.
class UnitFlagInterface : public virtual sc_core::sc_interface {
 public:
  virtual void post(Pipe pipe, std::uint64_t count, Passage passage) = 0;
  // Empty until that instruction has been posted.
  virtual std::optional<Passage> find(Pipe pipe, std::uint64_t count) const = 0;
};

// L0C.
class SumBuffer : public sc_core::sc_module, public UnitFlagInterface {
 public:
  explicit SumBuffer(const sc_core::sc_module_name& name) : sc_module(name) {}

  void begin_block();
  void post(Pipe pipe, std::uint64_t count, Passage passage) override;
  std::optional<Passage> find(Pipe pipe, std::uint64_t count) const override;

 private:
  struct Posted {
    std::uint64_t count;
    Passage passage;
  };

  std::deque<Posted> fills_;   // by the matrix unit
  std::deque<Posted> drains_;  // by Fixpipe
};

class CubeBuffers : public sc_core::sc_module {
 public:
  OperandBuffer l1, l0a, l0b, bias_table, scale_buffer;
  SumBuffer l0c{"l0c"};

  CubeBuffers(const sc_core::sc_module_name& name, const Parameters& parameters);

  void bind(WritePorts& ports);
};

}  // namespace ascsim::models
