// What the Matmul library keeps outside the kernel. On a device it lies in the system's workspace.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <vector>

#include "sim/exec/operation.h"

namespace ascsim {

// A launch has one from the library's first call on.
class MatmulService {
 public:
  struct Message {
    int client = 0;
    std::vector<std::byte> bytes;  // none if the client disconnects
  };
  struct Mailbox {
    std::deque<Message> messages;
    unsigned disconnected = 0;  // a bit for each client, once the server has seen it
  };

  static MatmulService& of(const Operation& op);

  explicit MatmulService(GlobalMemory& memory) : memory_(memory) {}
  MatmulService(const MatmulService&) = delete;
  MatmulService& operator=(const MatmulService&) = delete;
  ~MatmulService();

  // That of the calling core's group.
  Mailbox& mailbox(const Core& core);
  void* block_memory(const Core& core, std::int64_t bytes);
  const GmBuffer& staging(const Core& core, int purpose, std::int64_t bytes);

 private:
  // It starts anew when another block or group takes its place.
  template <class T>
  struct Held {
    int holder = -1;
    T value{};
  };

  GlobalMemory& memory_;
  std::map<int, Held<Mailbox>> mailboxes_;                    // by slot
  std::map<int, Held<std::vector<std::byte>>> block_memory_;  // by core
  std::map<std::pair<int, int>, Held<GmBuffer*>> staging_;    // by core and purpose
};

}  // namespace ascsim
