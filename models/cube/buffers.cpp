#include "models/cube/buffers.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace ascsim::models {
namespace {

// An instruction counts as long finished once this many later ones have been posted.
constexpr std::size_t kPostsKept = 256;

}  // namespace

Number WritePorts::bytes_per_cycle(Space space) {
  for (int index = 0; index < size(); ++index) {
    if ((*this)[index]->space() == space) return (*this)[index]->bytes_per_cycle();
  }
  throw std::logic_error(std::string(name()) + " does not reach " + name_of(space));
}

void SumBuffer::begin_block() {
  fills_.clear();
  drains_.clear();
}

void SumBuffer::post(Pipe pipe, std::uint64_t count, Passage passage) {
  std::deque<Posted>& posts = pipe == Pipe::mac ? fills_ : drains_;
  if (posts.size() == kPostsKept) posts.pop_front();
  posts.push_back({count, passage});
}

std::optional<Passage> SumBuffer::find(Pipe pipe, std::uint64_t count) const {
  const std::deque<Posted>& posts = pipe == Pipe::mac ? fills_ : drains_;
  if (posts.empty() || posts.back().count < count) return std::nullopt;
  const Posted& found = *std::ranges::lower_bound(posts, count, {}, &Posted::count);
  return found.count == count ? found.passage : Passage{};
}

CubeBuffers::CubeBuffers(const sc_core::sc_module_name& name, const Parameters& parameters)
    : sc_module(name),
      l1("l1", Space::l1, parameters.l1_bytes_per_cycle),
      l0a("l0a", Space::l0a, parameters.mte1_l0a_bytes_per_cycle),
      l0b("l0b", Space::l0b, parameters.mte1_l0b_bytes_per_cycle),
      bias_table("bias_table", Space::bias, parameters.mte1_bias_bytes_per_cycle),
      scale_buffer("scale_buffer", Space::scale, parameters.fixpipe_scale_bytes_per_cycle) {}

void CubeBuffers::bind(WritePorts& ports) {
  for (OperandBuffer* buffer : {&l1, &l0a, &l0b, &bias_table, &scale_buffer}) ports.bind(*buffer);
}

}  // namespace ascsim::models
