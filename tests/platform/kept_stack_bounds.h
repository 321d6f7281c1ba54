// An SC_THREAD of SystemC 2.3.4 leaves ASan with wrong bounds for the main stack, after which any
// exception leads to false reports. This puts the bounds back when it is destroyed.
#pragma once

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace ascsim::test {

class KeptStackBounds {
#ifdef __SANITIZE_ADDRESS__
 public:
  KeptStackBounds() {
    switch_to(nullptr, 0, &bottom_, &size_);  // the only way to read them
    switch_to(bottom_, size_, nullptr, nullptr);
  }
  ~KeptStackBounds() { switch_to(bottom_, size_, nullptr, nullptr); }

 private:
  static void switch_to(const void* bottom, std::size_t size, const void** old_bottom,
                        std::size_t* old_size) {
    void* fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, bottom, size);
    __sanitizer_finish_switch_fiber(fake_stack, old_bottom, old_size);
  }

  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
#endif
};

}  // namespace ascsim::test
