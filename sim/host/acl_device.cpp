// The acl calls for devices and contexts.

#include "sim/abi/host.h"
#include "sim/host/acl_call.h"
#include "sim/host/device_selector.h"

using ascsim::DeviceSelector;
using ascsim::not_null;
using ascsim::Session;

namespace {

// Contexts have no state, so one address serves as the handle of all.
char stateless_handle;

aclError check_device(std::int64_t device) {
  return device >= 0 ? ACL_SUCCESS : ACL_ERROR_RT_INVALID_DEVICEID;
}

template <class T>
auto storing(T* result, T value) {
  return [=](Session& /*session*/) {
    not_null(result) = value;
    return ACL_SUCCESS;
  };
}

}  // namespace

aclError aclInit(const char* /*config_path*/) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }

// Outside a platform, every device number names the one device, since programs often fix that of
// their own machine.
aclError aclrtSetDevice(int32_t device) {
  DeviceSelector* const platform = DeviceSelector::active();
  if (platform == nullptr) return check_device(device);
  return platform->select(device) ? ACL_SUCCESS : ACL_ERROR_RT_INVALID_DEVICEID;
}
aclError aclrtResetDevice(int32_t device) { return check_device(device); }
aclError aclrtGetDevice(int32_t* device) {
  const DeviceSelector* const platform = DeviceSelector::active();
  return ASCSIM_ACL_CALL(storing(device, platform != nullptr ? platform->selected() : 0));
}
aclError aclrtGetDeviceCount(uint32_t* count) {
  const DeviceSelector* const platform = DeviceSelector::active();
  return ASCSIM_ACL_CALL(
      storing<uint32_t>(count, platform != nullptr ? platform->device_count() : 1));
}
aclError aclrtGetRunMode(aclrtRunMode* mode) { return ASCSIM_ACL_CALL(storing(mode, ACL_HOST)); }

aclError aclrtGetDeviceInfo(uint32_t /*device*/, aclrtDevAttr attribute, int64_t* value) {
  return ASCSIM_ACL_CALL([&](Session& session) {
    // An AI core is one cube core with its vector cores.
    const ascsim::Chip& chip = session.device().chip();
    not_null(value) =
        attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM ? chip.core_count() : chip.cube_core_count();
    return ACL_SUCCESS;
  });
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo info, int64_t* value) {
  if (info != ACL_DEVICE_INFO_L2_SIZE) {
    const bool vector = info == ACL_DEVICE_INFO_VECTOR_CORE_NUM;
    return aclrtGetDeviceInfo(
        device, vector ? ACL_DEV_ATTR_VECTOR_CORE_NUM : ACL_DEV_ATTR_AICORE_CORE_NUM, value);
  }
  return ASCSIM_ACL_CALL(storing(value, ascsim::abi::platform().l2_bytes));
}

const char* aclrtGetSocName() {
  thread_local std::string name;
  const std::string current = "Ascend" + Session::current().device().chip().name();
  if (name != current) name = current;  // otherwise earlier results stay valid
  return name.c_str();
}

aclError aclrtCreateContext(aclrtContext* context, int32_t /*device*/) {
  return ASCSIM_ACL_CALL(storing<void*>(context, &stateless_handle));
}
aclError aclrtGetCurrentContext(aclrtContext* context) {
  return ASCSIM_ACL_CALL(storing<void*>(context, &stateless_handle));
}
aclError aclrtDestroyContext(aclrtContext /*context*/) { return ACL_SUCCESS; }
aclError aclrtSetCurrentContext(aclrtContext /*context*/) { return ACL_SUCCESS; }
