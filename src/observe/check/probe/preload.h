// The library that `ferry check` preloads. It stands before the C library and libomp, passes each
// call on, and tells the checker what the runtime's events cannot.
#pragma once

#include "observe/check/link.h"

#include <dlfcn.h>

#define EXPORT __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

extern const CheckLink *checker; // NULL until the runtime has started

// The definition of `function` that this library hides.
#define NEXT(function)                                                                             \
  ({                                                                                               \
    static _Atomic(__typeof__(function) *) next_;                                                  \
    if (UNLIKELY(!next_)) next_ = (__typeof__(function) *)dlsym(RTLD_NEXT, #function);             \
    (__typeof__(function) *)next_;                                                                 \
  })
