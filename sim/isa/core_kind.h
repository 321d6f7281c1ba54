// A kind of core, described as data. Execution, the checker and the chip model all build their
// view of a core from this description.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/isa/pipe.h"

namespace ascsim {

// The kind of unit that runs a pipe's instructions.
enum class PipeRole : std::uint8_t {
  scalar,      // runs the kernel's own code, and issues the instructions of the other pipes
  gm_load,     // copies from GM to a local memory
  vector,      // computes on UB
  local_copy,  // copies from L1 to the memories of the matrix unit
  matrix,      // multiplies L0A by L0B into L0C
  fixpipe,     // converts the sums in L0C, and copies them out
  gm_store,    // copies from a local memory to GM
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

  bool has(Pipe pipe) const {
    return std::ranges::find(pipes, pipe, &PipeSpec::pipe) != pipes.end();
  }
  bool has(Space space) const {
    return std::ranges::find(memories, space, &MemorySpec::space) != memories.end();
  }
  bool is_cube() const { return has(Pipe::mac); }

  // The pipes behind the scalar unit, in the order in which data passes through them.
  std::vector<PipeSpec> queued_pipes() const {
    std::vector<PipeSpec> ordered;
    for (const PipeRole role : {PipeRole::gm_load, PipeRole::vector, PipeRole::local_copy,
                                PipeRole::matrix, PipeRole::fixpipe, PipeRole::gm_store}) {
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

// In bytes.
struct CubeMemories {
  std::int64_t l1 = 0;
  std::int64_t l0a = 0;
  std::int64_t l0b = 0;
  std::int64_t l0c = 0;
  std::int64_t bias = 0;
  std::int64_t scale = 0;
};

inline CoreKind cube_core(const CubeMemories& bytes) {
  return {"cube",
          {{Pipe::scalar, PipeRole::scalar},
           {Pipe::mte2, PipeRole::gm_load},
           {Pipe::mte1, PipeRole::local_copy},
           {Pipe::mac, PipeRole::matrix},
           {Pipe::fixpipe, PipeRole::fixpipe},
           {Pipe::mte3, PipeRole::gm_store}},
          {{Space::l1, bytes.l1},
           {Space::l0a, bytes.l0a},
           {Space::l0b, bytes.l0b},
           {Space::l0c, bytes.l0c},
           {Space::bias, bytes.bias},
           {Space::scale, bytes.scale}}};
}

}  // namespace ascsim
