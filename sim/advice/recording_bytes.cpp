// A Recording as bytes, so that a report can go to another process without being timed again first.
#include <cstring>
#include <map>
#include <stdexcept>

#include "sim/advice/record_coding.h"
#include "sim/advice/recording.h"
#include "sim/isa/register_names.h"

namespace ascsim::advice {
namespace {

// The writer and the reader have the same members, so that transfer() states the layout once.
class RecordingWriter {
 public:
  template <class Plain>
  void plain(const Plain& value) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void text(std::string_view value) {
    write_varint(bytes, value.size());
    bytes += value;
  }
  template <class Items, class Each>
  void list(const Items& items, Each each) {
    write_varint(bytes, items.size());
    for (auto item : items) each(item);
  }
  // Data that several records point to is written once, and is then named by its number.
  template <class Item, class Each>
  void shared(const Item* first, std::size_t count, Each each) {
    const auto [entry, is_new] = numbers_.try_emplace(first, numbers_.size());
    write_varint(bytes, entry->second);
    if (is_new) list(std::span(first, count), each);
  }
  void literal(const char* value) { text(value); }

  std::string bytes;

 private:
  std::map<const void*, std::size_t> numbers_;
};

class RecordingReader {
 public:
  explicit RecordingReader(std::string_view bytes) : bytes_(bytes) {}

  template <class Plain>
  void plain(Plain& value) {
    std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
  }
  void text(std::string& value) { value = take(read_varint(bytes_)); }
  template <class Items, class Each>
  void list(Items& items, Each each) {
    const std::size_t count = read_varint(bytes_);
    if (count > bytes_.size()) refuse();
    items.resize(count);
    for (auto& item : items) each(item);
  }
  template <class Item, class Each>
  void shared(const Item*& first, std::size_t /*count*/, Each each) {
    const std::size_t number = read_varint(bytes_);
    if (number > places_.size()) refuse();
    if (number == places_.size()) {
      const auto items = std::make_shared<std::vector<Item>>();
      list(*items, each);
      places_.push_back(items->data());
      storage.push_back(items);
    }
    first = static_cast<const Item*>(places_[number]);
  }
  void literal(const char*& value) {
    const std::string_view own = take(read_varint(bytes_));
    const char*& known = literals_[own];
    if (known == nullptr) {
      const auto kept = std::make_shared<std::string>(own);
      known = kept->c_str();
      storage.push_back(kept);
    }
    value = known;
  }

  std::vector<std::shared_ptr<const void>> storage;  // of all that was read by pointer

 private:
  [[noreturn]] static void refuse() {
    throw std::invalid_argument("the recording of a launch is damaged");
  }
  std::string_view take(std::size_t count) {
    if (count > bytes_.size()) refuse();
    return std::exchange(bytes_, bytes_.substr(count)).substr(0, count);
  }

  std::string_view bytes_;
  std::vector<const void*> places_;
  std::map<std::string_view, const char*> literals_;
};

template <class Archive>
void transfer_site(Archive& archive, Site& site) {
  archive.literal(site.file);
  archive.plain(site.line);
  archive.plain(site.caller);
}

template <class Archive>
void transfer_shape(Archive& archive, Instruction& shape) {
  archive.literal(shape.call);
  transfer_site(archive, shape.site);
  archive.plain(shape.pipe);
  archive.plain(shape.work);
  if (auto* code = std::get_if<ScalarWork>(&shape.work)) {
    archive.shared(code->steps, code->step_count, [&](ScalarStep& step) {
      archive.plain(step);
      archive.literal(step.file);
    });
  } else if (auto* function = std::get_if<VectorFunction>(&shape.work)) {
    const RegisterOp* ops = function->ops.data();
    archive.shared(ops, function->ops.size(), [&](RegisterOp& op) { archive.plain(op); });
    function->ops = {ops, function->ops.size()};
    if (function->names == nullptr) return;
    archive.shared(function->names, 1, [&](RegisterNames& names) {
      for (const char*& file : names.files) archive.literal(file);
      for (const char*& call : names.calls) archive.literal(call);
    });
  }
}

template <class Archive, class AnyRecording>
void transfer(Archive& archive, AnyRecording& recording) {
  archive.plain(recording.settings);
  archive.plain(recording.is_cut);
  archive.plain(recording.outcome);
  archive.list(recording.kinds, [&](CoreKind& kind) {
    archive.literal(kind.name);
    archive.list(kind.pipes, [&](PipeSpec& spec) { archive.plain(spec); });
    archive.list(kind.memories, [&](MemorySpec& spec) { archive.plain(spec); });
  });
  archive.list(recording.shapes, [&](Instruction& shape) { transfer_shape(archive, shape); });
  archive.list(recording.blocks, [&](RecordedBlock& block) {
    archive.plain(block.block);
    archive.text(block.bytes);
  });
  archive.list(recording.hits, [&](LineHits& line) {
    transfer_site(archive, line.site);
    archive.plain(line.share);
  });
  archive.list(recording.ub_buffers, [&](UbBuffer& buffer) {
    transfer_site(archive, buffer.site);
    archive.text(buffer.name);
    archive.plain(buffer.address);
    archive.plain(buffer.bytes);
    archive.plain(buffer.count);
  });
}

}  // namespace

std::string Recording::to_bytes() const {
  RecordingWriter writer;
  writer.text(chip.to_toml());
  transfer(writer, *this);
  return std::move(writer.bytes);
}

std::shared_ptr<const Adviser> adviser_from_bytes(std::string_view bytes) {
  RecordingReader reader(bytes);
  std::string chip;
  reader.text(chip);
  auto recording = std::make_shared<Recording>(Chip::from_toml(chip));
  transfer(reader, *recording);
  recording->storage = std::move(reader.storage);
  return recording;
}

}  // namespace ascsim::advice
