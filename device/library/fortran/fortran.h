// What flang's code calls of its runtime library, for GPUs. Memory comes from the device's heap,
// and the compiled code frees the results that are made here.
#pragma once

#include "device/library/library.h"
#include "wire/fortran.h"

// One of flang's entry points.
#define ENTRY(name) _FortranA##name
// Its twin for objects of intrinsic type, which needs no recursion and no tables of types.
// src/passes/fortran_library/intrinsic_types.c sends calls there.
#define INTRINSIC_ENTRY(name) __ferry_intrinsic_##name
// Ends the declaration of what these files share. It keeps the name out of the program's way, and
// the code out of each caller, where it would cost the link more than it saves the kernel.
#define SHARED_AS(name) __asm__("__ferry_fortran_" #name) __attribute__((noinline))

#define INLINE inline __attribute__((always_inline))
// An entry point of which little is left where the optimizer knows the descriptors.
#define FOLDED __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))

// The parameters with which most entry points are told their statement, and the same as a Source.
#define SOURCE_PARAMETERS const char *file, int line
#define SOURCE ((Source){file, line})
#define NO_SOURCE ((Source){0})

typedef struct {
  const char *file;
  int line;
} Source;

_Noreturn void __ferry_fail(const char *cause, const char *detail, const char *file, uint32_t line,
                            const char *remedy);
// See device/memory/heap.h.
void *__ferry_heap_borrow(size_t size);
void __ferry_heap_return(void *memory);

static inline _Noreturn void fail_at(Source source, const char *cause, const char *remedy) {
  __ferry_fail(cause, NULL, source.file, (uint32_t)source.line, remedy);
}

static inline size_t lesser(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t greater(size_t a, size_t b) { return a > b ? a : b; }
