#include "models/system/chip_simulation.h"

#include <algorithm>
#include <string_view>

#include "models/memory/hbm.h"

namespace ascsim::models {
namespace {

constexpr std::size_t kMostKept = 8;  // each takes up to about 3 MB

// The oldest comes first. The list is never destroyed, since static destructors may launch too.
auto& kept = *new std::vector<std::unique_ptr<ChipSimulation>>;

bool is_same(const CoreKind& a, const CoreKind& b) {
  const auto pipe = [](PipeSpec spec) { return std::pair(spec.pipe, spec.role); };
  const auto memory = [](MemorySpec spec) { return std::pair(spec.space, spec.bytes); };
  return std::string_view(a.name) == b.name &&
         std::ranges::equal(a.pipes, b.pipes, {}, pipe, pipe) &&
         std::ranges::equal(a.memories, b.memories, {}, memory, memory);
}

}  // namespace

ChipSimulation::ChipSimulation(Chip chip, std::span<const CoreSpec> cores,
                               const MemoryFactory& make_gm)
    : chip_(std::move(chip)),
      cores_(with_own_kinds(cores)),
      state_(chip_.parameters()),
      gm_(make_gm ? make_gm() : std::make_unique<Hbm>("gm", chip_.parameters())),
      module_("chip", chip_.parameters(), state_, cores_) {
  module_.gm_socket().bind(gm_->socket);
}

std::vector<CoreSpec> ChipSimulation::with_own_kinds(std::span<const CoreSpec> cores) {
  std::vector<CoreSpec> own;
  for (const auto [kind, cluster] : cores) {
    if (kinds_.empty() || !is_same(kinds_.back(), *kind)) kinds_.push_back(*kind);
    own.push_back({&kinds_.back(), cluster});
  }
  return own;
}

bool ChipSimulation::has(const Chip& chip, std::span<const CoreSpec> cores) const {
  return &chip.parameters() == &chip_.parameters() &&
         std::ranges::equal(cores, cores_, [](CoreSpec a, CoreSpec b) {
           return a.cluster == b.cluster && is_same(*a.kind, *b.kind);
         });
}

std::unique_ptr<ChipSimulation> ChipSimulation::take(const Chip& chip,
                                                     std::span<const CoreSpec> cores) {
  const auto found = std::ranges::find_if(kept, [&](auto& one) { return one->has(chip, cores); });
  if (found == kept.end()) return std::make_unique<ChipSimulation>(chip, cores, MemoryFactory());
  std::unique_ptr<ChipSimulation> simulation = std::move(*found);
  kept.erase(found);
  simulation->scope_.enter();
  return simulation;
}

void ChipSimulation::give_back(std::unique_ptr<ChipSimulation> simulation) {
  simulation->scope_.rewind();
  static_cast<Hbm&>(*simulation->gm_).reset();
  simulation->scope_.leave();
  kept.push_back(std::move(simulation));
  if (kept.size() <= kMostKept) return;
  kept.front()->scope_.enter();
  kept.erase(kept.begin());
}

void ChipSimulation::run(ChipState& state) {
  struct Loan {
    Loan(ChipState& own, ChipState& lent) : own(own), lent(lent) { own.swap(lent); }
    ~Loan() { own.swap(lent); }
    ChipState& own;
    ChipState& lent;
  } const loan(state_, state);
  module_.l2().begin_run();
  sc_core::sc_start();
}

}  // namespace ascsim::models
