// The messages between the clients and the server of Matmul.
//
// On a device, a client copies a message to GM and the server polls for it. Here the message goes
// into a mailbox, and cross-core flags of the library's own stand for the copy and the polling. So
// the checker sees what each message orders, and an idle server costs the host nothing.
#include <algorithm>
#include <cstring>

#include "sim/abi/matmul.h"
#include "sim/calls/matmul/service.h"
#include "sim/calls/sync/events.h"

namespace ascsim::abi::matmul {
namespace {

static_assert(kMostObjects == MatmulCounters::kObjects);

int client_of(const Core& core) { return core.block() % core.launch().layout.vector_cores; }

void set_counter(Operation& op, Pipe pipe, int id) {
  op.issue(pipe, SetCrossCore{CoreGroup::one_partner, static_cast<std::uint8_t>(id)});
}

void await_counter(Operation& op, int id) {
  op.core.gates.wait(op.core, op.call, op.site, {static_cast<std::uint8_t>(id)});
}

void spend_message_time(Operation& op) {
  op.approximate();
  op.issue(ScalarCycles{static_cast<std::uint32_t>(op.core.launch().chip.matmul_cycles().message)});
}

void require_server(const Operation& op) {
  const LaunchState& launch = op.core.launch();
  if (launch.layout.cube_cores > 0) return;
  if (launch.type.cube_cores == 0 && launch.type.source > KernelType::Source::inferred) {
    op.stop(FindingKind::kernel_type,
            std::string(op.call) + " needs a cube core, which this kernel's type does not have");
  }
  op.stop(FindingKind::not_modelled,
          "Matmul needs the cube cores, which run only kernels that clang has built; install clang "
          "14 or later");
}

void post(Operation& op, std::vector<std::byte> bytes) {
  // The server takes messages in order of simulated time.
  op.core.gates.pass(op.core, Pipe::mte3);
  op.core.scheduler().before_shared_access(op.core);
  const int client = client_of(op.core);
  MatmulService::of(op).mailbox(op.core).messages.push_back({client, std::move(bytes)});
  set_counter(op, Pipe::mte3, MatmulCounters::kFirstMessage + client);
  set_counter(op, Pipe::scalar, MatmulCounters::kDoorbell);
}

MatmulService::Message take_message(Operation& op, int client) {
  await_counter(op, client == kAnyClient ? MatmulCounters::kDoorbell
                                         : MatmulCounters::kFirstMessage + client);
  std::deque<MatmulService::Message>& messages = MatmulService::of(op).mailbox(op.core).messages;
  const auto next = client == kAnyClient
                        ? messages.begin()
                        : std::ranges::find(messages, client, &MatmulService::Message::client);
  MatmulService::Message message = std::move(*next);
  messages.erase(next);
  await_counter(op, client == kAnyClient ? MatmulCounters::kFirstMessage + message.client
                                         : MatmulCounters::kDoorbell);
  return message;
}

}  // namespace

void require_cube_core(const char* call, Site site) { perform(call, site, require_server); }

void send(const char* call, const void* message, std::int64_t bytes, Site site) {
  perform(call, site, [&](Operation& op) {
    require_server(op);
    spend_message_time(op);
    const auto* const first = static_cast<const std::byte*>(message);
    post(op, {first, first + bytes});
  });
}

void await_reply(const char* call, int object, Site site) {
  perform(call, site, [&](Operation& op) {
    await_counter(op, MatmulCounters::reply(client_of(op.core), object));
  });
}

void disconnect(Site site) {
  perform("REGIST_MATMUL_OBJ", site, [&](Operation& op) {
    if (op.core.launch().layout.cube_cores > 0) post(op, {});
  });
}

int receive(int client, void* message, std::int64_t bytes, Site site) {
  return perform("REGIST_MATMUL_OBJ", site, [&](Operation& op) {
    const int clients = op.core.launch().layout.vector_cores;
    if (clients == 0) {
      op.warn(FindingKind::kernel_type,
              "makes the cube core wait for vector cores, which this kernel's type does not have; "
              "define ASCENDC_CUBE_ONLY");
    }
    const unsigned wanted = client == kAnyClient ? (1U << clients) - 1 : 1U << client;
    unsigned& disconnected = MatmulService::of(op).mailbox(op.core).disconnected;
    while ((wanted & ~disconnected) != 0) {
      const MatmulService::Message next = take_message(op, client);
      if (next.bytes.empty()) {
        disconnected |= 1U << next.client;
        continue;
      }
      spend_message_time(op);
      std::memcpy(message, next.bytes.data(), std::min<std::size_t>(bytes, next.bytes.size()));
      return next.client;
    }
    return kAnyClient;
  });
}

void reply(const char* call, int client, int object, pipe_t pipe, Site site) {
  perform(call, site, [&](Operation& op) {
    set_counter(op, pipe_of(op, pipe), MatmulCounters::reply(client, object));
  });
}

}  // namespace ascsim::abi::matmul

void ascsim::abi::become_matmul_client(Site site) {
  perform("REGIST_MATMUL_OBJ", site, [](Operation& op) {
    MatmulService::of(op);
    op.issue_scalar(ScalarCall::Job::setup);
  });
}
