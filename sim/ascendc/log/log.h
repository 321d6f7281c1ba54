// The macros with which an operator's host code logs and checks. Their first argument names the
// operator, which ascsim's own message does. A project's own definitions take precedence.
#pragma once

#include "sim/ascendc/acl/acl.h"
#include "sim/ascendc/graph/types.h"

#define ASCSIM_LOG(level, name, ...) \
  ((void)(name), aclAppLog(level, __func__, __FILE__, __LINE__, __VA_ARGS__))

#define ASCSIM_FAIL_IF(condition, log, action) \
  do {                                         \
    if (condition) {                           \
      log;                                     \
      action;                                  \
    }                                          \
  } while (false)

#ifndef OP_LOGE
#define OP_LOGD(...) ASCSIM_LOG(ACL_DEBUG, __VA_ARGS__)
#define OP_LOGI(...) ASCSIM_LOG(ACL_INFO, __VA_ARGS__)
#define OP_LOGW(...) ASCSIM_LOG(ACL_WARNING, __VA_ARGS__)
#define OP_LOGE(...) ASCSIM_LOG(ACL_ERROR, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(...) ASCSIM_LOG(ACL_ERROR, __VA_ARGS__)
#define VECTOR_INNER_ERR_REPORT_TILIING(...) ASCSIM_LOG(ACL_ERROR, __VA_ARGS__)
#endif

#ifndef OP_CHECK_IF
#define OP_CHECK(...) ASCSIM_FAIL_IF(__VA_ARGS__)
#define OP_CHECK_IF(...) ASCSIM_FAIL_IF(__VA_ARGS__)
#define OP_TILING_CHECK(...) ASCSIM_FAIL_IF(__VA_ARGS__)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                                           \
  ASCSIM_FAIL_IF((pointer) == nullptr, ASCSIM_LOG(ACL_ERROR, context, "%s is null", #pointer), \
                 return ge::GRAPH_FAILED)
#endif

#ifndef OPS_LOG_E
#define OPS_LOG_D(...) ASCSIM_LOG(ACL_DEBUG, __VA_ARGS__)
#define OPS_LOG_I(...) ASCSIM_LOG(ACL_INFO, __VA_ARGS__)
#define OPS_LOG_W(...) ASCSIM_LOG(ACL_WARNING, __VA_ARGS__)
#define OPS_LOG_E(...) ASCSIM_LOG(ACL_ERROR, __VA_ARGS__)
#define OPS_REPORT_VECTOR_INNER_ERR(...) ASCSIM_LOG(ACL_ERROR, __VA_ARGS__)
#define OPS_CHECK(...) ASCSIM_FAIL_IF(__VA_ARGS__)
#define OPS_ERR_IF(...) ASCSIM_FAIL_IF(__VA_ARGS__)
#define OPS_LOG_E_IF(condition, name, action, ...) \
  ASCSIM_FAIL_IF(condition, OPS_LOG_E(name, __VA_ARGS__), action)
#define OPS_LOG_E_IF_NULL(name, pointer, action) \
  OPS_LOG_E_IF((pointer) == nullptr, name, action, "%s is null", #pointer)
#define OPS_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OPS_LOG_E_IF_NULL(context, pointer, return ge::GRAPH_FAILED)
#endif
