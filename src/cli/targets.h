// The devices that a program is built for.
#pragma once

#include "cli/words.h"

typedef struct {
  bool cpu;
  Words nvidia; // "sm_90"
  Words amd;    // "gfx942", "gfx90a:xnack+"
} Targets;

bool targets_are_empty(const Targets *targets);
// `list` has names between commas or spaces, in any letter case. "native" is this machine's GPUs.
MUST_USE Error *targets_add(Targets *targets, const char *list);
// This machine's GPUs that Ferry can build for, or else the CPU device.
Targets targets_of_this_machine(void);
// "sm_90,cpu"
const char *targets_name(const Targets *targets);
