#include "sim/exec/narrowed_fields.h"

#include <boost/algorithm/string/replace.hpp>

#include "sim/abi/assigned.h"
#include "sim/exec/operation.h"

namespace ascsim {
namespace {

std::string key_of(std::string_view name) {
  constexpr std::pair<const char*, const char*> kSynonyms[] = {{"src0", "src"},
                                                               {"Gap", "Stride"},
                                                               {"BlkStride", "Stride"},
                                                               {"BlockStride", "Stride"},
                                                               {"'s block stride", "Stride"},
                                                               {"RepeatSize", "RepStride"},
                                                               {"RepeatStride", "RepStride"},
                                                               {"'s repeat stride", "RepStride"},
                                                               {"repeatTimes", "repeatTime"}};
  std::string key(name);
  for (const auto& [synonym, usual] : kSynonyms) boost::replace_first(key, synonym, usual);
  return key;
}

}  // namespace

void NarrowedFields::note_assignment(std::string_view name, std::int64_t meant, std::int64_t kept) {
  const std::string key = key_of(name);
  // An assignment that fits may be to the same field of another struct. So it removes an earlier
  // overflow only if both leave the same value, when the two could not be told apart later.
  std::erase_if(fields_, [&](const Field& old) {
    return old.key == key && (meant != kept || old.kept == kept);
  });
  if (meant != kept) fields_.push_back({key, meant, kept});
}

std::int64_t NarrowedFields::meant(std::string_view name, std::int64_t value) const {
  for (const Field& field : fields_) {
    if (field.kept == value && field.key == key_of(name)) return field.meant;
  }
  return value;
}

void abi::note_assignment(const char* field, std::int64_t meant, std::int64_t kept) {
  Core* core = Core::current();
  if (core == nullptr || (meant == kept && core->narrowed_fields.empty())) return;
  perform(field, core->last_site(),
          [&](Operation& /*op*/) { core->narrowed_fields.note_assignment(field, meant, kept); });
}

}  // namespace ascsim
