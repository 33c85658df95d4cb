// The devices that a program is built for.
#pragma once

#include "command/words.h"
#include "wire/simulator_arch.h"

#define NVPTX "nvptx64-nvidia-cuda"
#define AMDGCN "amdgcn-amd-amdhsa"

typedef struct {
  bool cpu, sim, sim64;
  Words nvidia; // "sm_90"
  Words amd;    // "gfx942", "gfx90a:xnack+"
} Targets;

bool targets_are_empty(const Targets *targets);
// Simulated ones count.
bool targets_have_gpus(const Targets *targets);
bool targets_have_simulators(const Targets *targets);
bool targets_have_real_nvidia(const Targets *targets);
bool targets_have_real_amd(const Targets *targets);

// `list` has names between commas or spaces, in any letter case. "native" is this machine's GPUs.
MUST_USE Error *targets_add(Targets *targets, const char *list);
// This machine's GPUs that Ferry can build for, or else the CPU device.
Targets targets_of_this_machine(void);
// Whether `arch`, from one of the lists, stands for a simulator.
bool targets_simulate(const Targets *targets, const char *arch);
// As --for names one of them, and all of them.
const char *targets_name_of(const Targets *targets, const char *arch);
Words targets_names(const Targets *targets);
// "sm_90,cpu"
const char *targets_name(const Targets *targets);
