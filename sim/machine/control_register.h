// The CTRL register: saturation modes, and whether copies to GM are atomic.
#pragma once

#include <cstdint>

namespace ascsim {

class ControlRegister {
 public:
  // Bits first..last.
  struct Field {
    int first;
    int last;

    constexpr std::uint64_t mask() const {
      return (std::uint64_t{2} << last) - (std::uint64_t{1} << first);
    }
  };
  static constexpr Field kAtomicType{6, 8};  // 0 for none
  static constexpr Field kAtomicOperation{9, 10};
  static constexpr Field kHf32{46, 46};
  static constexpr Field kHf32TiesToZero{47, 47};
  static constexpr Field kFloat16Overflows{48, 48};
  static constexpr Field kFp8KeepsNan{50, 50};
  static constexpr Field kIntegersSaturate{53, 53};
  static constexpr Field kCastsWrap{59, 59};
  static constexpr Field kGlobalSaturation{60, 60};

  explicit ControlRegister(bool saturates_float16 = false)
      : initial_(kGlobalSaturation.mask() | (saturates_float16 ? 0 : kFloat16Overflows.mask())),
        bits_(initial_) {}

  std::uint64_t get(Field field) const { return (bits_ & field.mask()) >> field.first; }
  void set(Field field, std::uint64_t value) {
    bits_ = (bits_ & ~field.mask()) | (value << field.first & field.mask());
  }
  void reset(Field field) { set(field, initial_ >> field.first); }
  bool has_default(Field field) const { return ((bits_ ^ initial_) & field.mask()) == 0; }

  bool saturates_float16() const { return saturation_is_global() && get(kFloat16Overflows) == 0; }
  bool saturates_integer_arithmetic() const { return get(kIntegersSaturate) != 0; }
  bool saturates_integer_casts() const { return !saturation_is_global() || get(kCastsWrap) == 0; }
  // If false, bits 48 and 59 have no effect, and each Reg::Cast chooses by its trait.
  bool saturation_is_global() const { return get(kGlobalSaturation) != 0; }

 private:
  std::uint64_t initial_;
  std::uint64_t bits_;
};

}  // namespace ascsim
