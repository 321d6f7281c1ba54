// Drives a kernel through the installed C++ library.
#include <cstdio>
#include <vector>

#include "sim/report/format.h"
#include "sim/runtime/session.h"

void launch_twice(float* x);

int main() {
  std::vector<float> x(64, 1.5F);
  ascsim::Session session(ascsim::Chip("910B1"));
  session.device().memory().attach(x.data(), 64 * sizeof(float), "x");
  launch_twice(x.data());

  const ascsim::Report report = session.total();
  std::puts(ascsim::summary(report).c_str());
  return x == std::vector<float>(64, 3.0F) && !report.has_errors() && report.cycles() > 0 ? 0 : 1;
}
