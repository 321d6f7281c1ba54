// Vector functions and the Reg:: calls, without their C++ types. A register pointer leads to as
// many registers as its Element says. An optional operand may be null.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/abi/reg_form.h"
#include "sim/isa/site.h"

namespace ascsim::abi::reg {

// A vector or mask register. It lives in the kernel's frame, and only the runtime looks inside.
// A mask keeps each of its bits as a flag: the lowest bit of a byte.
struct alignas(64) Register {
  // One word, so that it is written and copied at once.
  struct Head {
    std::uint64_t id : 49;    // numbers the instruction that wrote it; 0 for none
    std::uint64_t dirty : 1;  // it holds uninitialised data
    // Where a mask is known to be its first `span` bits, of which every `stride`th is set. The
    // bytes of such a mask are filled in only when they are needed.
    std::uint64_t unfilled : 1;
    std::uint64_t stride : 4;  // 0 for any other register
    std::uint64_t span : 9;
  };

  Register() : head{} {}
  Register(const Register& other) { *this = other; }
  Register& operator=(const Register& other);

  std::byte bytes[256];
  Head head;
  // If it is dirty: where its uninitialised data starts, the number of that uninitialised data's
  // origin in the vector function, and a flag for each byte.
  std::uint16_t first_uninit;
  std::uint16_t origin;
  alignas(16) std::byte uninit[256];
};

// What one unaligned access leaves for the next.
struct Unaligned {
  std::uint64_t id = 0;
  std::int64_t address = 0;  // at which they go on
  int unflushed = -1;        // among the function's unflushed stores
};

// ---- Vector functions. They nest, and the outermost makes the record. `site` may be empty.

void enter_function(Site site);
void leave_function();
// The rewriter adds `|| loop_ends()` to the condition of each hardware loop. It returns false.
bool loop_ends() noexcept;
void memory_barrier(const Form& form, MemType from, MemType to, Site site);
void clear_squeezed_bytes(const Form* inside_function, Site site);
std::int64_t squeezed_bytes(Site site);

// ---- Arithmetic. The most frequent calls here and below take their site by reference, since a
// copy of it on the stack would stall the host.

void compute(const Form& form, Register* dst, Register* a, Register* b, Register* mask,
             const Site& site);
void compute_with_scalar(const Form& form, Register* dst, Register* a, std::uint64_t scalar,
                         Register* mask, const Site& site);
void multiply_wide(const Form& form, Register* low, Register* high, Register* a, Register* b,
                   Register* mask, Site site);
void compute_with_carry(const Form& form, Register* carry, Register* dst, Register* a, Register* b,
                        Register* carry_in, Register* mask, Site site);
void reduce(const Form& form, Register* dst, Register* src, Register* mask, Site site);
void count_values(const Form& form, Register* dst, Register* src, Register* mask, Site site);

// ---- Fills and moves.

// Without `off`, masked-off lanes keep their value.
void select(const Form& form, Register* dst, Register* on, Register* off, Register* mask,
            Site site);
// Lane 0 of `src` if there is one, and otherwise `scalar`.
void duplicate(const Form& form, Register* dst, Register* src, std::uint64_t scalar, Register* mask,
               Site site);
void arange(const Form& form, Register* dst, std::uint64_t start, Site site);
void interleave(const Form& form, Register* dst0, Register* dst1, Register* src0, Register* src1,
                Site site);
void pack(const Form& form, Register* dst, Register* src, Site site);
void unpack(const Form& form, Register* dst, Register* src, Site site);
void squeeze(const Form& form, Register* dst, Register* src, Register* mask, Site site);
void unsqueeze(const Form& form, Register* dst, Register* mask, Site site);
void gather_lanes(const Form& form, Register* dst, Register* src, Register* index, Site site);

// ---- Masks.

void create_mask(const Form& form, Register* dst, Site site);
// Returns what is left of `count`.
std::uint32_t update_mask(const Form& form, Register* dst, std::uint32_t count, Site site);
// From a part of `src` or, without it, from the register that SetVectorMask sets.
void widen_to_mask(const Form& form, Register* dst, Register* src, Site site);
void mask_logic(const Form& form, Register* dst, Register* a, Register* b, Register* mask,
                Site site);

// ---- Loads and stores. `step` is what the call adds to its pointer afterwards, in bytes.

void load(const Form& form, Register* dst, Register* second, const void* from, std::int64_t step,
          const Site& site);
void load_blocks(const Form& form, Register* dst, const void* from, std::int64_t block_stride,
                 Register* mask, Site site);
void load_mask(const Form& form, Register* dst, const void* from, std::int64_t step, Site site);
void store(const Form& form, void* to, Register* src, Register* second, Register* mask,
           std::int64_t step, const Site& site);
void store_blocks(const Form& form, void* to, Register* src, std::int64_t block_stride,
                  Register* mask, Site site);
void store_mask(const Form& form, void* to, Register* src, std::int64_t step, Site site);

void gather(const Form& form, Register* dst, const void* base, Register* index, Register* mask,
            Site site);
void gather_blocks(const Form& form, Register* dst, const void* base, Register* index,
                   Register* mask, Site site);
void scatter(const Form& form, void* base, Register* src, Register* index, Register* mask,
             Site site);

// How an unaligned store knows its place: Form::option.
enum class Addressing : std::uint8_t { pointer, address_register, squeezed };

// Without `state`, a call also primes or flushes one of its own.
void prime_unaligned(const Form& form, Unaligned* state, const void* from, Site site);
void load_unaligned(const Form& form, Register* dst, Unaligned* state, const void* from,
                    std::int64_t elements, Site site);
void store_unaligned(const Form& form, void* to, Register* src, Unaligned* state,
                     std::int64_t elements, Site site);
void flush_unaligned(const Form& form, void* to, Unaligned* state, Site site);

}  // namespace ascsim::abi::reg
