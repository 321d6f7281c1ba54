// Gives the streams the timing that they would have with one more buffer between two pipes.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sim/advice/retimer.h"

namespace ascsim::advice {

// The pipe that frees a buffer, and the earlier one that fills it again.
using ReturnPath = std::pair<Pipe, Pipe>;

// A line at which a pipe waits, again and again, for a buffer to become free.
struct BufferWait {
  ReturnPath path;
  Site site;
  const char* call = "";
  std::vector<const UbBuffer*> buffers{};  // those that are known
};

struct MoreBuffers {
  LaunchStreams streams;
  std::vector<BufferWait> waits{};
};

// Each such wait then waits for the use before the one that it waited for. Only the cores of one
// kind change, and the paths in `unchanged` stay as they are.
MoreBuffers with_more_buffers(const Retimer& retimer, const LaunchStreams& streams, bool cube,
                              const std::set<ReturnPath>& unchanged = {});

// What a change gains together with more buffers; 0 if the buffers alone gain about as much.
double gain_beyond_buffers_us(const Retimer& retimer, const LaunchStreams& both, bool cube);

// Whether it is a single buffer, which the kernel does not use as several.
bool holds_one_tile(const Retimer& retimer, const UbBuffer& buffer);

// The sentences that ask for those buffers, and say whether they fit.
std::string request_for_buffers(const Retimer& retimer, const std::vector<BufferWait>& waits);

}  // namespace ascsim::advice
