// How the blocks that a launch asks for become work for cube cores and vector cores.
//
// Each block of the launch is a group: at most one cube block, and up to two vector blocks. Inside
// ascsim, a "block" is always one core's share of a group. A launch of three `__mix__(1, 2)` blocks
// thus has the vector blocks 0 to 5, and three cube blocks with the numbers from kFirstCubeBlock
// on.
#pragma once

#include <algorithm>
#include <string>

namespace ascsim {

inline constexpr int kFirstCubeBlock = 1 << 17;  // above two vector blocks for each of kMaxBlocks
inline constexpr int kBlockBits = 18;

constexpr bool is_cube_block(int block) { return block >= kFirstCubeBlock; }
// The number that GetBlockIdx() gives.
constexpr int index_in_kind(int block) {
  return is_cube_block(block) ? block - kFirstCubeBlock : block;
}
// For example, "block 3" or "cube block 0".
inline std::string name_of_block(int block) {
  return (is_cube_block(block) ? "cube block " : "block ") + std::to_string(index_in_kind(block));
}

// Blocks [first, end).
struct BlockRange {
  int first = 0;
  int end = 0;

  constexpr int size() const { return end - first; }
  constexpr bool contains(int block) const { return first <= block && block < end; }
};

struct BlockLayout {
  int groups = 1;
  int cube_cores = 0;    // in each group
  int vector_cores = 1;  // likewise
  int slots = 1;         // how many groups run at the same time

  // The layout of these groups on a chip with so many cores.
  constexpr BlockLayout on_chip(int chip_vector_cores, int chip_cube_cores) const {
    int room = groups;
    if (vector_cores > 0) room = std::min(room, chip_vector_cores / vector_cores);
    if (cube_cores > 0) room = std::min(room, chip_cube_cores);
    return {groups, cube_cores, vector_cores, room};
  }

  constexpr int group_size() const { return cube_cores + vector_cores; }
  constexpr int blocks() const { return groups * group_size(); }
  constexpr int group_of(int block) const {
    return is_cube_block(block) ? index_in_kind(block) : block / vector_cores;
  }
  constexpr BlockRange vector_blocks_of(int group) const {
    return {group * vector_cores, (group + 1) * vector_cores};
  }
  constexpr BlockRange cube_blocks_of(int group) const {
    return {kFirstCubeBlock + group, kFirstCubeBlock + group + cube_cores};
  }
  // All blocks of the same kind as this one.
  constexpr BlockRange blocks_like(int block) const {
    return is_cube_block(block) ? BlockRange{kFirstCubeBlock, kFirstCubeBlock + groups}
                                : BlockRange{0, groups * vector_cores};
  }

  // The cores in use are numbered from 0: first the vector cores, then the cube cores.
  constexpr int cores() const { return slots * group_size(); }
  constexpr int first_cube_core() const { return slots * vector_cores; }
  constexpr bool is_cube_core(int core) const { return core >= first_cube_core(); }
  constexpr int slot_of(int core) const {
    return is_cube_core(core) ? core - first_cube_core() : core / vector_cores;
  }
  // The members of a group are its vector blocks, then its cube block.
  constexpr int core_at(int slot, int member) const {
    return member < vector_cores ? slot * vector_cores + member : first_cube_core() + slot;
  }
  constexpr int block_at(int group, int member) const {
    return member < vector_cores ? group * vector_cores + member : kFirstCubeBlock + group;
  }
};

}  // namespace ascsim
