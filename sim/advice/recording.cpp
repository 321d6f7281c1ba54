#include "sim/advice/recording.h"

#include <algorithm>

#include "sim/advice/record_coding.h"

namespace ascsim::advice {

const CoreKind& Recording::kind_of(int block) const {
  const auto found = std::ranges::find(kinds, is_cube_block(block), &CoreKind::is_cube);
  return found != kinds.end() ? *found : kinds.front();
}

std::vector<Instruction> Recording::records_of(const RecordedBlock& block) const {
  std::vector<Instruction> records;
  MovingValues values;
  for (std::string_view bytes = block.bytes; !bytes.empty();) {
    Instruction& record = records.emplace_back(shapes.at(read_varint(bytes)));
    std::visit(
        [&]<class Work>(Work& work) {
          if constexpr (kMoves<Work>) {
            *moving_field(work) = values.of<Work>(record.pipe) += unzigzag(read_varint(bytes));
          }
        },
        record.work);
  }
  return records;
}

}  // namespace ascsim::advice
