// A kind of core, described as data. Execution, the checker and the chip model all build their
// view of a core from this description.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/isa/pipe.h"

namespace ascsim {

// The kind of unit that runs a pipe's instructions.
enum class PipeRole : std::uint8_t {
  scalar,    // runs the kernel's own code, and issues the instructions of the other pipes
  gm_load,   // copies from GM to a local memory
  vector,    // computes on UB
  gm_store,  // copies from a local memory to GM
};

struct PipeSpec {
  Pipe pipe;
  PipeRole role;
};

struct MemorySpec {
  Space space;
  std::int64_t bytes;  // that a kernel may use
};

struct CoreKind {
  const char* name;
  std::vector<PipeSpec> pipes;  // the scalar pipe comes first
  std::vector<MemorySpec> memories;

  // The pipes behind the scalar unit, in the order in which data passes through them.
  std::vector<PipeSpec> queued_pipes() const {
    std::vector<PipeSpec> ordered;
    for (const PipeRole role : {PipeRole::gm_load, PipeRole::vector, PipeRole::gm_store}) {
      for (const PipeSpec& spec : pipes) {
        if (spec.role == role) ordered.push_back(spec);
      }
    }
    return ordered;
  }

  // Where each pipe stands in `pipes`.
  PerPipe<int> positions() const {
    PerPipe<int> positions{};
    for (std::size_t i = 0; i < pipes.size(); ++i) positions[pipes[i].pipe] = static_cast<int>(i);
    return positions;
  }
};

inline CoreKind vector_core(std::int64_t ub_bytes) {
  return {"vector",
          {{Pipe::scalar, PipeRole::scalar},
           {Pipe::vector, PipeRole::vector},
           {Pipe::mte2, PipeRole::gm_load},
           {Pipe::mte3, PipeRole::gm_store}},
          {{Space::ub, ub_bytes}}};
}

}  // namespace ascsim
