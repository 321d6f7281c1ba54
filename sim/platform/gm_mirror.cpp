#include "sim/platform/gm_mirror.h"

#include <algorithm>
#include <cstring>

#include "models/memory/memory_sizes.h"

namespace ascsim::platform {
namespace {

using models::kSectorBytes;

// How many of the `count` bytes from `offset` on lie before the buffer's padding.
std::int64_t own_bytes(const GmBuffer& buffer, std::int64_t offset, std::int64_t count) {
  return std::clamp<std::int64_t>(buffer.bytes - offset, 0, count);
}

}  // namespace

GmBuffer* GmMirror::live_buffer_at(std::int64_t address) const {
  GmBuffer* const buffer = memory_.at(address);
  return buffer != nullptr && !buffer->freed && buffer->bytes > 0 ? buffer : nullptr;
}

// A new allocation holds zeros, so it has no changes. The memory's own bytes then replace them.
std::byte* GmMirror::seen_bytes(const GmBuffer& buffer) {
  Seen& seen = seen_[buffer.address];
  if (seen.data != buffer.data || seen.name != buffer.name ||
      std::ssize(seen.bytes) != buffer.padded_bytes()) {
    seen = {buffer.data, buffer.name, std::vector<std::byte>(buffer.padded_bytes())};
  }
  return seen.bytes.data();
}

bool GmMirror::has_changed(const GmBuffer& buffer, const std::byte* seen, std::int64_t offset) {
  const std::int64_t count = own_bytes(buffer, offset, kSectorBytes);
  return count > 0 && std::memcmp(buffer.data + offset, seen + offset, count) != 0;
}

std::vector<GmMirror::Run> GmMirror::runs_in(Range bytes) {
  std::erase_if(seen_, [&](const auto& entry) {
    const GmBuffer* const buffer = live_buffer_at(entry.first);
    return buffer == nullptr || buffer->address != entry.first;
  });
  std::vector<Run> runs;
  for (const auto& buffer : memory_.buffers()) {
    const Range part = bytes & bytes_from(buffer->address, buffer->bytes);
    if (buffer->freed || part.empty()) continue;
    const std::byte* const seen = seen_bytes(*buffer);
    const std::size_t first_run = runs.size();
    for (std::int64_t at = part.begin - part.begin % kSectorBytes; at < part.end;
         at += kSectorBytes) {
      const bool changed = has_changed(*buffer, seen, at - buffer->address);
      if (runs.size() == first_run || runs.back().changed != changed)
        runs.push_back({{at, at}, changed});
      runs.back().bytes.end += kSectorBytes;
    }
  }
  return runs;
}

bool GmMirror::holds(Range bytes) const {
  for (std::int64_t at = bytes.begin; at < bytes.end; at += kGmAlignment) {
    if (live_buffer_at(at) == nullptr) return false;
  }
  return true;
}

void GmMirror::read(std::int64_t address, std::span<std::byte> bytes) {
  const GmBuffer* const buffer = live_buffer_at(address);
  if (buffer == nullptr) return;
  const std::int64_t offset = address - buffer->address;
  std::memcpy(bytes.data(), seen_bytes(*buffer) + offset, bytes.size());
  if (const std::int64_t count = own_bytes(*buffer, offset, std::ssize(bytes))) {
    std::memcpy(bytes.data(), buffer->data + offset, count);
  }
}

void GmMirror::note_written(std::int64_t address, std::span<const std::byte> bytes) {
  if (const GmBuffer* const buffer = live_buffer_at(address)) {
    std::memcpy(seen_bytes(*buffer) + (address - buffer->address), bytes.data(), bytes.size());
  }
}

void GmMirror::take(std::int64_t address, std::span<const std::byte> bytes) {
  GmBuffer* const buffer = live_buffer_at(address);
  if (buffer == nullptr || !buffer->writable) return;
  buffer->unwritten = {};  // nothing tells which bytes other initiators have written
  std::byte* const seen = seen_bytes(*buffer);
  for (std::int64_t at = 0; at < std::ssize(bytes); at += kSectorBytes) {
    const std::int64_t offset = address - buffer->address + at;
    if (has_changed(*buffer, seen, offset - offset % kSectorBytes)) continue;
    const std::int64_t count = std::min(kSectorBytes, std::ssize(bytes));
    std::memcpy(seen + offset, &bytes[at], count);
    std::memcpy(buffer->data + offset, &bytes[at], own_bytes(*buffer, offset, count));
  }
}

}  // namespace ascsim::platform
