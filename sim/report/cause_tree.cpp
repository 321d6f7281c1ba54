#include "sim/report/cause_tree.h"

namespace ascsim {

template <class Visit>
void CauseTree::visit_edge(Node node, Visit visit) const {
  if (node + 1 < first_charge_.size()) {
    for (auto at = first_charge_[node]; at < first_charge_[node + 1]; ++at) {
      visit(charges_[at].account, charges_[at].cycles);
    }
  } else {
    const Entry& parent = nodes_[nodes_[node].parent];
    visit(parent.account, nodes_[node].start - parent.start);
  }
}

void CauseTree::compact(std::span<Node> live, std::size_t accounts) {
  // A mark counts the paths that meet at a node. That of a kept one becomes kKept + its new number.
  constexpr Node kKept = 2;
  marks_.assign(nodes_.size(), 0);
  for (const Node node : live) {
    if (node != kNone) marks_[node] = kKept;
  }
  for (auto node = static_cast<Node>(nodes_.size()); node-- > 0;) {
    const Node parent = nodes_[node].parent;
    const Node reached = marks_[node] != 0 ? 1 : 0;
    if (parent == kNone) {
      marks_[node] = reached * kKept;
    } else {
      marks_[parent] += reached;
    }
  }

  std::vector<Entry> kept;
  std::vector<Charge> charges;
  std::vector<std::uint32_t> first_charge{0};
  kept.reserve(first_charge_.capacity());
  charges.reserve(charges_.capacity());
  first_charge.reserve(first_charge_.capacity());
  std::vector<std::uint32_t> latest_charge(accounts, 0);  // its index + 1, by account
  const auto charge = [&](std::uint32_t account, double cycles) {
    if (latest_charge[account] <= first_charge.back()) {
      charges.push_back({account, 0});
      latest_charge[account] = static_cast<std::uint32_t>(charges.size());
    }
    charges[latest_charge[account] - 1].cycles += cycles;
  };
  for (Node node = 0; node < nodes_.size(); ++node) {
    if (marks_[node] < kKept) continue;
    Entry entry = nodes_[node];
    if (entry.parent != kNone) {
      Node above = node;
      do {
        visit_edge(above, charge);
        above = nodes_[above].parent;
      } while (marks_[above] < kKept);
      entry.parent = marks_[above] - kKept;
    }
    marks_[node] = kKept + static_cast<Node>(kept.size());
    kept.push_back(entry);
    first_charge.push_back(static_cast<std::uint32_t>(charges.size()));
  }

  for (Node& node : live) node = node == kNone ? kNone : marks_[node] - kKept;
  nodes_.assign(kept.begin(), kept.end());
  charges_ = std::move(charges);
  first_charge_ = std::move(first_charge);
}

double CauseTree::charge_path(Node last, double end, std::span<double> cycles) const {
  cycles[nodes_[last].account] += end - nodes_[last].start;
  Node node = last;
  for (; nodes_[node].parent != kNone; node = nodes_[node].parent) {
    visit_edge(node, [&](std::uint32_t account, double part) { cycles[account] += part; });
  }
  return nodes_[node].start;
}

}  // namespace ascsim
