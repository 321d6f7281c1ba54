// The device that host code reaches through acl calls and <<<>>> launches, and their reports.
#pragma once

#include <vector>

#include "sim/runtime/device.h"

namespace ascsim {

// While a session lives, it serves the host code of the thread that made it.
class Session {
 public:
  explicit Session(Chip chip, LaunchOptions options = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  Device& device() { return device_; }
  const std::vector<Report>& reports() const { return reports_; }

  // Launches with the session's options and keeps the report.
  const Report& launch(const Kernel& kernel, std::int64_t blocks);

 private:
  Device device_;
  LaunchOptions options_;
  std::vector<Report> reports_;
  Session* outer_;
};

}  // namespace ascsim
