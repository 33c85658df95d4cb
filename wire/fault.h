// Why device code ended its kernel. A trap loses the device's memory and what printf has buffered,
// so the reason goes to the host's memory first. As in environment.h, no field ever moves.
#pragma once

#include <stdint.h>

#define CAUSE_OF_ASSERTION "an assertion failed"

// Each text ends with a zero, and may have been cut short.
typedef struct {
  uint32_t is_written; // set last
  uint32_t team, thread;
  uint32_t line; // 0 if `place` is the compiler's ";file;function;line;column;;", or is empty
  char cause[128];
  char detail[512]; // the program's own words
  char place[512];
  char remedy[128];
} FaultRecord;
