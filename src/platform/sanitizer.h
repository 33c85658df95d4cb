// The sanitizer that a program may have been built with. Each of these is NULL without it.
#pragma once

#include <stdbool.h>

#pragma GCC visibility push(default)
__attribute__((weak)) void __asan_init(void);
__attribute__((weak)) void __tsan_init(void);
__attribute__((weak)) void __lsan_ignore_object(const void *block);
#pragma GCC visibility pop

// Such a sanitizer takes a thread to have one stack, so the code that it watches cannot be a fiber.
static inline bool sanitizer_watches_stacks(void) { return __asan_init || __tsan_init; }

// For a block from malloc whose address is kept only in a form that a search for leaks cannot read.
static inline void sanitizer_excuse_block(const void *block) {
  if (__lsan_ignore_object) __lsan_ignore_object(block);
}
