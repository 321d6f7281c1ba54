#include "models/system/simulation_scope.h"

#include <sysc/kernel/sc_cor.h>

#include <memory>

namespace ascsim::models {
namespace {

sc_core::sc_cor_pkg*& coroutine_package_of(sc_core::sc_simcontext& context);

// The member is private, but an explicit instantiation may name any member.
template <auto kMember>
struct CoroutinePackageAccess {
  friend sc_core::sc_cor_pkg*& coroutine_package_of(sc_core::sc_simcontext& context) {
    return context.*kMember;
  }
};
template struct CoroutinePackageAccess<&sc_core::sc_simcontext::m_cor_pkg>;

}  // namespace

SimulationScope::~SimulationScope() {
  // SystemC 3.0 would delete the package before the threads, whose destructors still call it.
  const std::unique_ptr<sc_core::sc_cor_pkg> package(
      std::exchange(coroutine_package_of(*context_), nullptr));
  // The modules have cancelled their pending events. SystemC frees those only when it looks for the
  // next one, and not in its destructor.
  sc_core::sc_pending_activity_at_future_time(context_);
  delete context_;
  leave();
}

}  // namespace ascsim::models
