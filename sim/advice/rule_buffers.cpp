// A pipe waits for a buffer that a later pipe still uses.
#include <fmt/core.h>

#include "sim/advice/more_buffers.h"
#include "sim/advice/rules.h"
#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim::advice {
namespace {

double stalled_cycles(const Profile& profile, const BufferWait& wait, bool cube) {
  double cycles = 0;
  for (const CallProfile& call : profile.calls) {
    if (call.site != wait.site || call.pipe != wait.path.second || call.cube != cube) continue;
    cycles += call.stalled_for_pipes();
  }
  return cycles;
}

struct CubeMemory {
  Pipe filler;
  const char* name;
  const char* tiling_fields;  // that give its buffers in the Matmul API
};

constexpr CubeMemory kCubeMemories[] = {{Pipe::mte2, "L1", "depthA1 and depthB1"},
                                        {Pipe::mte1, "L0A or L0B", "dbL0A and dbL0B"},
                                        {Pipe::mac, "L0C", "dbL0C"}};

std::string request_for_cube_buffers(const Retimer& retimer, const std::vector<BufferWait>& waits) {
  const auto is_in_matmul = [&](Site site) {
    return std::ranges::any_of(retimer.profile().calls, [&](const CallProfile& call) {
      return call.site == site && std::string_view(call.call) == "Matmul";
    });
  };
  std::vector<std::string> requests;
  for (const CubeMemory& memory : kCubeMemories) {
    std::vector<std::string> places;
    bool in_matmul = false;
    for (const BufferWait& wait : waits) {
      if (wait.path.second != memory.filler) continue;
      places.push_back(place_of(wait.site));
      in_matmul = in_matmul || is_in_matmul(wait.site);
    }
    if (places.empty()) continue;
    requests.push_back(
        in_matmul ? fmt::format("in {} (the tiling's {})", memory.name, memory.tiling_fields)
                  : fmt::format("in {} (waited for at {})", memory.name, wording::listed(places)));
  }
  return fmt::format(
      "Add one buffer {}, so that the next tile moves while this one is multiplied. "
      "If it does not fit, use smaller tiles too.",
      wording::listed(requests));
}

double matrix_cycles(const Profile& profile) {
  double cycles = 0;
  for (const CallProfile& call : profile.calls) cycles += call.pipe == Pipe::mac ? call.busy : 0;
  return cycles;
}

void advise_on_buffers_of(Retimer& retimer, bool cube) {
  constexpr double kShareToKeep = 0.9;  // of the gain, when a path is left out
  const auto stalled_us = [&](const BufferWait& wait) {
    return retimer.mean_us(stalled_cycles(retimer.profile(), wait, cube), cube);
  };
  MoreBuffers more = with_more_buffers(retimer, retimer.streams(), cube);
  if (std::ranges::none_of(more.waits, [&](auto& wait) { return stalled_us(wait) > 0; })) return;
  double gain_us = retimer.gain_us(more.streams);
  if (!retimer.matters(gain_us)) return;

  // Ask only for the buffers that count.
  const double enough_us = kShareToKeep * gain_us;
  std::set<ReturnPath> paths;
  std::set<ReturnPath> needless;
  for (const BufferWait& wait : more.waits) paths.insert(wait.path);
  for (const ReturnPath& path : paths) {
    if (needless.size() + 1 == paths.size()) break;
    needless.insert(path);
    MoreBuffers fewer = with_more_buffers(retimer, retimer.streams(), cube, needless);
    if (const double own_us = retimer.gain_us(fewer.streams); own_us >= enough_us) {
      more = std::move(fewer);
      gain_us = own_us;
    } else {
      needless.erase(path);
    }
  }

  std::ranges::stable_sort(more.waits, std::greater{}, stalled_us);
  const BufferWait& worst = more.waits.front();
  const std::string cause = fmt::format(
      "The {} pipe stands idle for {:.2f} us in {} at {}, until the {} pipe frees a buffer.",
      name_of(worst.path.second), stalled_us(worst), worst.call, place_of(worst.site),
      name_of(worst.path.first));
  if (cube) {
    retimer.offer("cube-starved", worst.site,
                  fmt::format("The cube waits for data, and multiplies for only {:.2f} us. {}",
                              retimer.mean_us(matrix_cycles(retimer.profile()), true), cause),
                  request_for_cube_buffers(retimer, more.waits), gain_us);
  } else {
    retimer.offer("few-buffers", worst.site, cause, request_for_buffers(retimer, more.waits),
                  gain_us);
  }
}

}  // namespace

void advise_on_buffers(Retimer& retimer) {
  if (retimer.streams().layout.vector_cores > 0) advise_on_buffers_of(retimer, false);
  if (retimer.streams().layout.cube_cores > 0) advise_on_buffers_of(retimer, true);
}

}  // namespace ascsim::advice
