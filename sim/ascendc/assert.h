// The C library's header defines assert anew each time. A kernel's also takes a message.
#pragma GCC system_header

#include_next <assert.h>

#if defined(ascendc_assert)
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif
#endif
