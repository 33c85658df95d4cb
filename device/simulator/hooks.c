// What src/ir adds calls to, and the intrinsics that all GPUs have.
#include "device/simulator/stand_in.h"

SimHost __sim_host;

char *STAND_IN(shared_memory)(void) { return self()->shared; }
uintptr_t STAND_IN(stack_tag)(void) { return self()->stack_tag; }
uintptr_t STAND_IN(shared_tag)(void) { return self()->shared_tag; }

// `rules` is a constant, so that an access to global memory costs one test.
void *STAND_IN(reach)(void *address, uint32_t rules, const char *source_line) {
  SimAccess access = __builtin_bit_cast(SimAccess, rules);
  bool is_constant = access.minds_constants && is_in_constant_memory(address);
  uintptr_t place = (uintptr_t)address ^ SIM_DEVICE_TAG;
  bool is_plain = access.space <= SIM_GLOBAL && !is_constant &&
                  !(place & (SIM_DEVICE_TAG | (access.alignment - 1u)));
  if (__builtin_expect(is_plain, true)) return (void *)place;
  return __sim_host.reach(address, access, is_constant, source_line);
}

void STAND_IN(aligned_barrier)(const char *source_line) { self()->aligned_barrier = source_line; }
void STAND_IN(poll)(void) { poll(); }
void STAND_IN(signal)(uint32_t has_changed) { self()->has_signalled |= has_changed; }
void STAND_IN(converge)(void) { meet_active_lanes(0, 0); }

void STAND_IN(enter)(void) { self()->depth++; }
void STAND_IN(leave)(void) { self()->depth--; }

void STAND_IN(at)(uint32_t place) {
  SimThread *thread = self();
  thread->path[(thread->depth < SIM_PATH_LENGTH ? thread->depth : SIM_PATH_LENGTH) - 1] = place;
}

void STAND_IN(unreachable)(void) { __sim_host.stop(SIM_UNREACHABLE); }
void STAND_IN(llvm_trap)(void) { __sim_host.stop(SIM_TRAP); }
void STAND_IN(llvm_debugtrap)(void) { __sim_host.stop(SIM_TRAP); }
void STAND_IN(llvm_ubsantrap)(uint8_t check) { __sim_host.stop(SIM_TRAP); }

uint64_t STAND_IN(llvm_readsteadycounter)(void) { return read_clock(); }
uint64_t STAND_IN(llvm_readcyclecounter)(void) { return read_clock(); }
