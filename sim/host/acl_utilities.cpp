// The acl calls that need no device: logging, and facts about number formats.
#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "sim/ascendc/acl/acl.h"
#include "sim/ascendc/graph/types.h"
#include "sim/isa/float16.h"

void aclAppLog(aclLogLevel level, const char* /*function*/, const char* file, uint32_t line,
               const char* format, ...) {
  const char* chosen = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  if (level < (chosen != nullptr ? std::strtol(chosen, nullptr, 10) : long{ACL_WARNING})) return;
  const char* const names[] = {"debug", "info", "warning", "error"};
  std::fprintf(stderr, "%s:%u: %s: ", file, line, names[std::min(level, ACL_ERROR)]);
  std::va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::fputc('\n', stderr);
}

size_t aclDataTypeSize(aclDataType type) {
  return ascsim::operators::element_type(static_cast<ge::DataType>(type)).bits / 8;
}

float aclFloat16ToFloat(aclFloat16 value) { return ascsim::half_to_float(value); }
aclFloat16 aclFloatToFloat16(float value) { return ascsim::float_to_half(value); }
