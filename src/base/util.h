// Small macros and arithmetic that every layer uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> // MIN, MAX

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
// An invariant that the compiler and the analyzer cannot see for themselves.
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer) - offsetof(Type, member)))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

// `alignment` is a power of two.
static inline uintptr_t align_up(uintptr_t value, uintptr_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor) {
  return value / divisor + (value % divisor != 0);
}

// The largest power of two that divides `value`; 0 for 0.
static inline uintptr_t lowest_bit(uintptr_t value) { return value & -value; }

// The smallest n with 2^n >= value.
static inline unsigned log2_up(uint64_t value) {
  return value <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(value - 1);
}

// Whether [offset, offset + size) lies inside [0, limit), with no overflow on hostile values.
static inline bool fits_in(uint64_t offset, uint64_t size, uint64_t limit) {
  return offset <= limit && size <= limit - offset;
}
