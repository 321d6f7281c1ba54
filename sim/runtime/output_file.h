// Files that a stand-alone program writes for its user.
#pragma once

#include <string>
#include <string_view>

namespace ascsim {

// With links followed. It stays right if the program changes its directory.
std::string absolute_path(const std::string& path);

// Replaces the file atomically. Throws std::runtime_error, also where the path names something
// other than a regular file.
void write_output_file(const std::string& path, std::string_view text);

void remove_output_file(const std::string& path);

}  // namespace ascsim
