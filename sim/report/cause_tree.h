// Events, each under the one that set its start: a path to a root is a critical path.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ascsim {

// The time from a node's start to its child's is charged to the node's account. The tree stays
// small because compact() replaces each unbranched run of nodes with its sums by account.
class CauseTree {
 public:
  using Node = std::uint32_t;
  static constexpr Node kNone = ~Node{0};

  void reserve(std::size_t nodes) { nodes_.reserve(nodes); }
  std::size_t size() const { return nodes_.size(); }
  double start_of(Node node) const { return nodes_[node].start; }

  Node add(Node parent, std::uint32_t account, double start) {
    nodes_.push_back({parent, account, start});
    return static_cast<Node>(nodes_.size() - 1);
  }

  // Keeps what the paths of the `live` nodes need, and renumbers those. Others become invalid.
  void compact(std::span<Node> live, std::size_t accounts);

  // Adds the path that leads to `last`, which ends at `end`, to `cycles`, by account.
  // Returns the time at which the path begins.
  double charge_path(Node last, double end, std::span<double> cycles) const;

 private:
  struct Entry {
    Node parent;
    std::uint32_t account;
    double start;
  };
  struct Charge {
    std::uint32_t account;
    double cycles;
  };

  // Calls visit(account, cycles) for the time between the starts of a node's parent and its own.
  template <class Visit>
  void visit_edge(Node node, Visit visit) const;

  std::vector<Entry> nodes_;  // a parent comes before its children
  // The edges of the nodes that the last compaction left: node n has charges_ from
  // first_charge_[n] to first_charge_[n + 1].
  std::vector<Charge> charges_;
  std::vector<std::uint32_t> first_charge_{0};
  std::vector<Node> marks_;  // scratch for compact()
};

}  // namespace ascsim
