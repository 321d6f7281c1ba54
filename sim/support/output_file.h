// Files that a stand-alone program writes for its user.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace ascsim {

enum class OutputKind : std::uint8_t { report, trace, waves };

// With links followed. It stays right if the program changes its directory. Throws
// std::invalid_argument for a file that is likely to be named by mistake: one that holds anything
// but an earlier output of this kind, or the one that takes the program's own output.
std::string output_path(const std::string& path, OutputKind kind);

// Replaces a file atomically, at commit(). Throws std::runtime_error, also where the path names
// something other than a regular file.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  std::FILE* stream() const { return stream_; }  // null after commit()
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string draft_;
  std::FILE* stream_ = nullptr;
};

void write_output_file(const std::string& path, std::string_view text);

void remove_output_file(const std::string& path);

}  // namespace ascsim
