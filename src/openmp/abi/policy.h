// What becomes of a failure: a message, and then the host runs the region or the program ends.
// This is the only place that decides, by OMP_TARGET_OFFLOAD. Each function owns its `error`.
#pragma once

#include "openmp/construct.h"

// Aborts rather than exits: exit handlers could offload again, and a debugger stops here.
_Noreturn void policy_abort(Error *error);
static inline void policy_require(Error *error) {
  if (UNLIKELY(error)) policy_abort(error);
}

// Prints a warning, unless it or too many like it have been printed.
void policy_warn(Error *error);
// For a routine that can return failure to the program: warns, and returns whether there was no
// error. A device that has faulted is beyond use, and aborts.
bool policy_succeeded(Error *error, const char *routine);

// 0 if offloading is disabled.
int policy_device_count(void);

// The number that a construct means by what its compiler passes: see wire/device_number.h.
int64_t policy_device_of_clause(int64_t clause);
// omp_invalid_device ends the program, as OpenMP asks. The functions below see to that too, so this
// is for a routine that may return sooner.
void policy_refuse_invalid_device(int number, const char *routine);

// The prepared device for a data construct's clause, or NULL for the host.
Target *policy_target_for_data(int64_t number, ConstructKind kind, const char *site);
// The same for a target construct, with the kernel's code there. NULL if the host is to run it.
TargetKernel *policy_kernel(int64_t number, const void *key, const char *site, Target **target);
// The same for a device routine, where -1 is the host. Returns false if there is no such device, or
// no work for it.
bool policy_target_for_routine(int number, const char *routine, bool has_work, Target **target);
