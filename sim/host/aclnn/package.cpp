#include "sim/host/aclnn/package.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <stdexcept>

namespace ascsim::operators {
namespace {

std::string file_of(const abi::PackagedOperator& package, const char* suffix) {
  Dl_info library{};
  dladdr(&package, &library);
  const std::string path = library.dli_fname != nullptr ? library.dli_fname : "";
  return fmt::format("{}ascsim/{}{}", path.substr(0, path.rfind('/') + 1), package.type, suffix);
}

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char character : text) word += character == '\'' ? "'\\''" : std::string(1, character);
  return word + "'";
}

// The command's last line names the library, or else its output says what went wrong.
KernelLauncher build_kernel(const std::string& command) {
  std::FILE* const pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::invalid_argument("the kernel's compiler could not be started");
  std::string output;
  for (int next = std::fgetc(pipe); next != EOF; next = std::fgetc(pipe)) output += char(next);
  const int status = pclose(pipe);
  output.erase(output.find_last_not_of('\n') + 1);
  if (status > 0) throw std::invalid_argument(output);
  void* const library =
      dlopen(output.substr(output.rfind('\n') + 1).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry = library != nullptr ? dlsym(library, "ascsim_launch_operator") : nullptr;
  if (entry == nullptr) throw std::invalid_argument("the kernel could not be loaded: " + output);
  return reinterpret_cast<KernelLauncher>(entry);
}

}  // namespace

const OperatorRegistry& registry_of(const abi::PackagedOperator& package) {
  return load_registry(file_of(package, ".so"));
}

KernelLauncher launcher_for(const abi::PackagedOperator& package, const OperatorCall& call,
                            std::uint64_t key) {
  std::string command =
      fmt::format("{} -P -m ascsim._operators.packaged_kernel {} {}", shell_word(package.python),
                  shell_word(file_of(package, ".json")), key);
  for (const TensorGroups* groups : {&call.inputs, &call.outputs}) {
    for (const std::vector<gert::Tensor>& group : *groups) {
      command += group.empty() ? " none" : fmt::format(" {}", int{group[0].GetDataType()});
    }
  }
  static std::mutex mutex;
  static std::map<std::string, KernelLauncher> built;
  const std::lock_guard lock(mutex);
  KernelLauncher& launcher = built[command];
  if (launcher == nullptr) launcher = build_kernel(command + " 2>&1");
  return launcher;
}

}  // namespace ascsim::operators
