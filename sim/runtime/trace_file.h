// A trace that is being written to a file.
#pragma once

#include <set>
#include <string>

#include "sim/report/trace_writer.h"
#include "sim/support/output_file.h"

namespace ascsim {

// Give it to launches as LaunchOptions::trace. The file appears at close().
class TraceFile {
 public:
  // Only `cores` are traced, or all if that is empty. Throws as OutputFile does.
  TraceFile(const std::string& path, std::set<int> cores)
      : file_(path), writer_(file_.stream(), std::move(cores)) {}

  // Null once it is closed.
  TraceWriter* writer() { return file_.stream() != nullptr ? &writer_ : nullptr; }

  void close() {
    if (file_.stream() == nullptr) return;
    writer_.finish();
    file_.commit();
  }

 private:
  OutputFile file_;
  TraceWriter writer_;
};

}  // namespace ascsim
