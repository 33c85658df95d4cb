#pragma once

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
// Runs the statement with the construct, and in the twin with the variable mapped.
#define KERNEL(variable, construct, ...)                                                           \
  if (fixed) {                                                                                     \
    PRAGMA(omp construct map(tofrom : variable)) __VA_ARGS__                                       \
  } else {                                                                                         \
    PRAGMA(omp construct) __VA_ARGS__                                                              \
  }
