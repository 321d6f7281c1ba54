// A MemoryTarget with processes of its own, behind an ordinary session.
#include <gtest/gtest.h>

#include "models/memory.h"
#include "sim/runtime/session.h"
#include "tests/platform/host.h"
#include "tests/platform/kept_stack_bounds.h"

namespace ascsim::test {
namespace {

class ClockedMemory : public models::MemoryTarget {
 public:
  ClockedMemory(const sc_core::sc_module_name& name, int& edges)
      : MemoryTarget(name), edges_(edges) {
    SC_THREAD(count_edges);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    delay += sc_core::sc_time(200, sc_core::SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

 private:
  using SC_CURRENT_USER_MODULE = ClockedMemory;  // for SC_THREAD before SystemC 3

  void count_edges() {
    for (;; ++edges_) wait(clock_.posedge_event());
  }

  sc_core::sc_clock clock_{"clock", 100, sc_core::SC_NS};
  int& edges_;
};

TEST(MemoryTarget, MayHaveAClockAndAThread) {
  constexpr std::size_t kCount = 1 << 20;
  [[maybe_unused]] const KeptStackBounds bounds;
  int edges = 0;
  const Session session(small_chip(), {},
                        [&] { return std::make_unique<ClockedMemory>("gm", edges); });
  void* const x = upload(counting(kCount, 0));
  add_one(nullptr, 8, x, x, kCount);
  aclrtSynchronizeDevice();
  EXPECT_EQ(download(x, kCount), counting(kCount, 1));
  EXPECT_NEAR(edges, (session.elapsed_us() - 2) * 10, 1);
}

}  // namespace
}  // namespace ascsim::test
