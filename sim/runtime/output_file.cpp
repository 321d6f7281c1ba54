#include "sim/runtime/output_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <stdexcept>

namespace ascsim {

std::string absolute_path(const std::string& path) {
  std::error_code error;
  const auto resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  return error ? path : resolved.string();
}

void write_output_file(const std::string& path, std::string_view text) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
    throw std::runtime_error(fmt::format("cannot write {}: it is not a regular file", path));
  }
  const std::string draft = fmt::format("{}.{}.tmp", path, getpid());
  std::FILE* file = std::fopen(draft.c_str(), "w");
  bool written = file != nullptr;
  if (written) {
    written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    written = std::fclose(file) == 0 && written;
  }
  if (!written || std::rename(draft.c_str(), path.c_str()) != 0) {
    const std::string reason = std::strerror(errno);
    remove_output_file(draft);
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, reason));
  }
}

void remove_output_file(const std::string& path) { unlink(path.c_str()); }

}  // namespace ascsim
