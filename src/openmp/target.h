// OpenMP's devices. The program sees those that it has an image for, numbered from 0; a library
// that is loaded later can add more. Thread-safe.
#pragma once

#include "base/range_tree.h"
#include "base/text.h"
#include "openmp/map/table.h"
#include "openmp/registry.h"
#include "runtime/program/program.h"

enum { MOST_TARGETS = 256 };

typedef struct Construct Construct;
typedef struct TargetProgram TargetProgram;

typedef struct {
  Device *device;
  int number;
  MapTable *table;
  atomic_bool has_fallen_back; // it ran a region for this device, and no kernel has run here since

  Lock load_lock; // held while images are loaded; guards the next seven
  Error *failure; // once set, the device is never used
  bool is_open, was_usable;
  bool kernels_are_stale; // their index has to be made again
  VECTOR(TargetProgram *) programs;
  TargetProgram *departed_programs; // unloaded, but not yet destroyed
  atomic_uint generation;           // of the registry, when the programs last matched it

  Lock lock;         // short; guards the next four
  RangeTree kernels; // by the host's key
  Construct *idle_constructs;
  unsigned busy_constructs;
  unsigned exclusive_countdown; // constructs that have yet to run alone, since two last overlapped
  _Atomic(Construct *) constructs; // all that it has, newest first; never freed
} Target;

// Opens the drivers that the program's images need, but no device.
MUST_USE Error *target_count(int *count);
// `number` is below the count. The device may still be closed.
Target *target_numbered(int number);
// The count, without looking for new devices. A signal handler may call it.
int target_count_so_far(void);
// Why the count is 0.
MUST_USE Error *target_explain_absence(void);

// "device 0 (NVIDIA H100)"
Text target_name(const Target *target);
// Puts that before the cause. Passes NULL through.
MUST_USE Error *target_blame(const Target *target, Error *error);
