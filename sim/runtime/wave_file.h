// Waves that are being written to a VCD file.
#pragma once

#include <optional>
#include <set>
#include <stdexcept>
#include <string>

#include "models/vcd_writer.h"
#include "sim/support/output_file.h"

namespace ascsim {

// Give it to launches as LaunchOptions::waves. The file appears at close().
class WaveFile {
 public:
  // It shows these vector cores and the cube cores beside them, or all cores if `cores` is empty.
  // Throws as OutputFile does.
  WaveFile(const std::string& path, std::set<int> cores) : file_(path), cores_(std::move(cores)) {}

  // The first chip decides which signals the file has. Throws std::invalid_argument for a chip that
  // has other cores, and after close().
  VcdWriter& writer_for(const Chip& chip) {
    if (file_.stream() == nullptr) throw std::invalid_argument("the file of waves is closed");
    const std::pair counts{chip.core_count(), chip.cube_core_count()};
    if (!writer_) {
      writer_.emplace(file_.stream(), chip, cores_);
      core_counts_ = counts;
    }
    if (counts == core_counts_) return *writer_;
    throw std::invalid_argument("the launches in one file of waves need chips with the same cores");
  }

  void close() {
    if (file_.stream() == nullptr) return;
    if (!writer_) VcdWriter::write_empty(file_.stream());
    file_.commit();
  }

 private:
  OutputFile file_;
  std::set<int> cores_;
  std::optional<VcdWriter> writer_;
  std::pair<int, int> core_counts_;
};

}  // namespace ascsim
