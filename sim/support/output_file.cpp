#include "sim/support/output_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>

namespace ascsim {
namespace {

// {"format": N, "<second_key>", even after an editor has laid it out anew.
bool starts_as_ours(std::string start, const char* second_key) {
  std::erase_if(start, [](unsigned char c) { return c <= ' ' || c > '~' || std::isdigit(c) != 0; });
  return start.starts_with(fmt::format(R"({{"format":,"{}")", second_key));
}

}  // namespace

std::string output_path(const std::string& path, OutputKind kind) {
  if (path == "-") throw std::invalid_argument("it needs a file: standard output is the program's");
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error)) {
    for (const char* stream : {"/dev/stdout", "/dev/stderr"}) {
      if (!std::filesystem::equivalent(path, stream, error)) continue;
      throw std::invalid_argument(fmt::format("{} already takes the program's output", path));
    }
    std::string start(256, '\0');
    start.resize(std::ifstream(path).read(start.data(), std::ssize(start)).gcount());
    const bool is_report = kind == OutputKind::report;
    const bool is_ours = kind == OutputKind::waves
                             ? start.starts_with("$version ascsim")
                             : starts_as_ours(start, is_report ? "chip" : "displayTimeUnit");
    if (!start.empty() && !is_ours) {
      throw std::invalid_argument(fmt::format(
          "{} exists and was not written by ascsim as {}; remove it, or name another file", path,
          std::array{"a report", "a trace", "waves"}[static_cast<int>(kind)]));
    }
  }
  const auto resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  return error ? path : resolved.string();
}

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), draft_(fmt::format("{}.{}.tmp", path_, getpid())) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path_, ignored);
  if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
    throw std::runtime_error(fmt::format("cannot write {}: it is not a regular file", path_));
  }
  stream_ = std::fopen(draft_.c_str(), "we");
  if (stream_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (stream_ == nullptr) return;
  std::fclose(stream_);
  remove_output_file(draft_);
}

void OutputFile::commit() {
  const bool written = std::ferror(stream_) == 0;
  const bool closed = std::fclose(std::exchange(stream_, nullptr)) == 0;
  if (!written || !closed || std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
}

void OutputFile::fail() const {
  const std::string reason = std::strerror(errno);
  remove_output_file(draft_);
  throw std::runtime_error(fmt::format("cannot write {}: {}", path_, reason));
}

void write_output_file(const std::string& path, std::string_view text) {
  OutputFile file(path);
  std::fwrite(text.data(), 1, text.size(), file.stream());
  file.commit();
}

void remove_output_file(const std::string& path) { unlink(path.c_str()); }

}  // namespace ascsim
