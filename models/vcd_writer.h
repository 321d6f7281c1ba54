// Writes the waves of launches, one after another, as a value change dump (IEEE 1364).
#pragma once

#include <cstdio>

#include "models/waves.h"

namespace ascsim {

// SystemC's own writer cannot do this, because each launch has a simulation of its own.
class VcdWriter final : public Waves {
 public:
  VcdWriter(std::FILE* stream, const Chip& chip, const std::set<int>& cores);

  // A file without signals, in place of one whose chip is not known.
  static void write_empty(std::FILE* stream);

  void on_clock(std::int64_t time) override;
  // The next launch starts `task_us` after this one, or after its last change if that is later.
  void end_launch(double task_us);
  // Leaves out what is not written yet, for a launch that must start again.
  void drop_launch();

 private:
  void write_header();
  void write_value(int signal);
  void write_until(std::int64_t time);

  std::FILE* stream_;
  std::int64_t launch_start_ = 0;  // in the file
  std::int64_t written_ = 0;       // the latest time in the file
};

}  // namespace ascsim
