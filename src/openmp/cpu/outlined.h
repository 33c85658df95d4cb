// The functions that the compiler makes of teams and parallel regions.
#pragma once

#include "openmp/cpu/team.h"

#include <stdarg.h>

// The code of a teams or parallel region, and a word for each variable that it captures.
typedef struct {
  Microtask *body;
  int32_t count;
  void **captures;
} CpuOutlined;

// Declares `outlined`, in a variadic function whose last named parameter is `body`.
#define CPU_OUTLINED_FROM_ARGUMENTS(outlined, body, count)                                         \
  void *captures[(count) + 1];                                                                     \
  va_list rest;                                                                                    \
  va_start(rest, body);                                                                            \
  for (int32_t i = 0; i < (count); i++) captures[i] = va_arg(rest, void *);                        \
  va_end(rest);                                                                                    \
  CpuOutlined outlined = {body, count, captures}

// Runs it on the calling thread.
void cpu_outlined_call(const CpuOutlined *outlined);
