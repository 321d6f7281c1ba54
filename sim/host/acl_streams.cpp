// The acl calls for streams and events.
#include <algorithm>
#include <mutex>
#include <set>

#include "sim/host/acl_call.h"

namespace ascsim {
namespace {

// A handle is a number that is never used again, so a stale one does no harm.
class StreamHandles {
 public:
  void* create() {
    const std::lock_guard lock(mutex_);
    ++Streams::created();
    return *live_.insert(reinterpret_cast<void*>(last_ += alignof(void*))).first;
  }
  void destroy(void* handle) {
    const std::lock_guard lock(mutex_);
    Streams::created() -= static_cast<int>(live_.erase(handle));
  }

 private:
  std::mutex mutex_;
  std::set<void*> live_;
  std::uintptr_t last_ = 0x1000;
};

StreamHandles& stream_handles() {
  static StreamHandles& handles = *new StreamHandles;  // static destructors may destroy streams
  return handles;
}

struct AclEvent {
  std::weak_ptr<Streams> streams;  // of the device on which it was last recorded
  StreamClock tasks;
  double recorded_us = 0;  // on the host's own clock
};

AclEvent& event_of(aclrtEvent event) { return not_null(static_cast<AclEvent*>(event)); }

// An event that this device has not recorded stands for no task.
StreamClock tasks_of(Session& session, aclrtEvent handle) {
  const AclEvent& event = event_of(handle);
  return event.streams.lock().get() == &session.streams() ? event.tasks : StreamClock();
}

double time_of(aclrtEvent handle) {
  const AclEvent& event = event_of(handle);
  const std::shared_ptr<Streams> streams = event.streams.lock();
  if (streams == nullptr) return 0;
  streams->queue().wait_for(event.tasks);
  return std::max(event.recorded_us, streams->queue().end_us(event.tasks));
}

aclError synchronize(Session& session, const StreamClock& tasks) {
  if (session.synchronize(tasks)) return ACL_SUCCESS;
  set_recent_acl_error("a kernel stopped at a fault; its report says where");
  return ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
}

auto synchronizing(aclrtStream stream) {
  return [=](Session& session) {
    return synchronize(session, session.streams().order().end_of(stream));
  };
}

}  // namespace
}  // namespace ascsim

using ascsim::Session;

aclError aclrtCreateStream(aclrtStream* stream) {
  return ASCSIM_ACL_CALL([&](Session& /*session*/) {
    aclrtStream& result = ascsim::not_null(stream);
    result = ascsim::stream_handles().create();
    return ACL_SUCCESS;
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return ASCSIM_ACL_CALL([&](Session& session) {
    ascsim::Streams& streams = session.streams();
    streams.host_waits(streams.order().end_of(stream));
    streams.order().remove(stream);
    ascsim::stream_handles().destroy(stream);
    return ACL_SUCCESS;
  });
}

aclError aclrtSynchronizeDevice() {
  return ASCSIM_ACL_CALL([](Session& session) {
    return ascsim::synchronize(session, session.streams().order().end_of_all());
  });
}
aclError aclrtSynchronizeStream(aclrtStream stream) {
  return ASCSIM_ACL_CALL(ascsim::synchronizing(stream));
}
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout_ms*/) {
  return ASCSIM_ACL_CALL(ascsim::synchronizing(stream));
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return ASCSIM_ACL_CALL([&](Session& /*session*/) {
    aclrtEvent& result = ascsim::not_null(event);
    result = new ascsim::AclEvent;
    return ACL_SUCCESS;
  });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  delete static_cast<ascsim::AclEvent*>(event);
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return ASCSIM_ACL_CALL([&](Session& session) {
    ascsim::Streams& streams = session.streams();
    ascsim::event_of(event) = {streams.weak_from_this(), streams.order().end_of(stream),
                               streams.queue().host_time_us()};
    return ACL_SUCCESS;
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return ASCSIM_ACL_CALL([&](Session& session) {
    return ascsim::synchronize(session, ascsim::tasks_of(session, event));
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return ASCSIM_ACL_CALL([&](Session& session) {
    session.streams().order().stream_waits(stream, ascsim::tasks_of(session, event));
    return ACL_SUCCESS;
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent start, aclrtEvent end) {
  return ASCSIM_ACL_CALL([&](Session& /*session*/) {
    ascsim::not_null(ms) =
        static_cast<float>((ascsim::time_of(end) - ascsim::time_of(start)) / 1000);
    return ACL_SUCCESS;
  });
}
