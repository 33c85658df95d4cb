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
} Archs;

bool archs_are_empty(const Archs *archs);
// Simulated ones count.
bool archs_have_gpus(const Archs *archs);
bool archs_have_simulators(const Archs *archs);
bool archs_have_real_nvidia(const Archs *archs);
bool archs_have_real_amd(const Archs *archs);

// `list` has names between commas or spaces, in any letter case. "native" is this machine's GPUs.
MUST_USE Error *archs_add(Archs *archs, const char *list);
// This machine's GPUs that Ferry can build for, or else the CPU device.
Archs archs_of_this_machine(void);
// Whether `arch`, from one of the lists, stands for a simulator.
bool archs_simulate(const Archs *archs, const char *arch);
// As --for names one of them, and all of them.
const char *archs_name_of(const Archs *archs, const char *arch);
Words archs_names(const Archs *archs);
// "sm_90,cpu"
const char *archs_name(const Archs *archs);
