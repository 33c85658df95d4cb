// The devices that a program is built for.
#pragma once

#include "cli/words.h"

// What the compiler is told that each simulator is. It stands in the vendor's list below.
#define SIM_ARCH "sm_72"
#define SIM64_ARCH "gfx909"

typedef struct {
  bool cpu, sim, sim64;
  Words nvidia; // "sm_90"
  Words amd;    // "gfx942", "gfx90a:xnack+"
} Targets;

bool targets_are_empty(const Targets *targets);
// `list` has names between commas or spaces, in any letter case. "native" is this machine's GPUs.
MUST_USE Error *targets_add(Targets *targets, const char *list);
// This machine's GPUs that Ferry can build for, or else the CPU device.
Targets targets_of_this_machine(void);
// Whether `arch`, from one of the lists, stands for a simulator.
bool targets_simulate(const Targets *targets, const char *arch);
// "sm_90,cpu"
const char *targets_name(const Targets *targets);
