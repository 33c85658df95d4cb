// NVIDIA's intrinsics, as the PTX ISA defines them, and the functions of its driver.
#include "device/simulator/stand_in.h"

#define NVVM(name) STAND_IN(llvm_nvvm_##name)
#define REGISTER(name, value)                                                                      \
  uint32_t NVVM(read_ptx_sreg_##name)(void) { return (uint32_t)(value); }
#define REGISTERS(name, values)                                                                    \
  REGISTER(name##_x, (values)[0]) REGISTER(name##_y, (values)[1]) REGISTER(name##_z, (values)[2])

enum { WARP_SIZE = 32 };

REGISTERS(tid, self()->id)
REGISTERS(ntid, self()->grid->threads)
REGISTERS(ctaid, self()->team)
REGISTERS(nctaid, self()->grid->teams)
REGISTER(warpsize, WARP_SIZE)
REGISTER(laneid, self()->lane)
REGISTER(lanemask_eq, 1u << self()->lane)
REGISTER(lanemask_lt, (1u << self()->lane) - 1)
REGISTER(lanemask_le, (2u << self()->lane) - 1)
REGISTER(lanemask_ge, ~0u << self()->lane)
REGISTER(lanemask_gt, ~1u << self()->lane)
REGISTER(smid, 0)
REGISTER(dynamic_smem_size, self()->grid->dynamic_shared_size)
REGISTER(clock, read_clock())

uint32_t NVVM(mulhi_ui)(uint32_t a, uint32_t b) { return (uint32_t)((uint64_t)a * b >> 32); }

uint64_t NVVM(read_ptx_sreg_clock64)(void) { return read_clock(); }
uint64_t NVVM(read_ptx_sreg_globaltimer)(void) { return read_clock(); }
// Sleeps in a row are one wait. If each were a step, the threads that back off from a lock would
// all leave it idle for the same 32 steps, and each of those would run them all.
void NVVM(nanosleep)(uint32_t nanoseconds) {
  if (self()->polls_left == self()->polls_after_sleep)
    poll();
  else
    __sim_host.yield();
  self()->polls_after_sleep = self()->polls_left;
}

void NVVM(barrier_cta_sync_all)(uint32_t number) { __sim_host.barrier(number, 0); }
void NVVM(barrier_cta_sync_aligned_all)(uint32_t number) { __sim_host.barrier(number, 0); }
void NVVM(barrier_cta_sync_count)(uint32_t number, uint32_t count) {
  __sim_host.barrier(number, count);
}
void NVVM(barrier_cta_sync_aligned_count)(uint32_t number, uint32_t count) {
  __sim_host.barrier(number, count);
}

// A team's threads take turns on one of the host's, so they need no fence.
void NVVM(membar_cta)(void) { poll(); }
static void fence(void) {
  poll();
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
void NVVM(membar_gl)(void) { fence(); }
void NVVM(membar_sys)(void) { fence(); }

static const SimMeeting *meet(uint32_t lanes, uint32_t value, uint32_t source_lane) {
  return __sim_host.meet(lanes | 1u << self()->lane, value, source_lane);
}

uint32_t NVVM(activemask)(void) { return (uint32_t)meet_active_lanes(0, 0)->lanes; }
void NVVM(bar_warp_sync)(uint32_t lanes) { meet(lanes, 0, 0); }

uint32_t NVVM(vote_ballot_sync)(uint32_t lanes, bool is_set) {
  return (uint32_t)meet(lanes, is_set, 0)->ballot;
}
bool NVVM(vote_any_sync)(uint32_t lanes, bool is_set) { return meet(lanes, is_set, 0)->ballot; }
bool NVVM(vote_all_sync)(uint32_t lanes, bool is_set) { return !meet(lanes, !is_set, 0)->ballot; }

bool NVVM(vote_uni_sync)(uint32_t lanes, bool is_set) {
  const SimMeeting *meeting = meet(lanes, is_set, 0);
  return !meeting->ballot || meeting->ballot == meeting->lanes;
}

typedef enum { UP, DOWN, BUTTERFLY, INDEX } Shuffle;

// `control` has the bits that select a segment of the warp, and below them a bound within it.
static uint32_t shuffle(Shuffle kind, uint32_t lanes, uint32_t value, uint32_t operand,
                        uint32_t control) {
  int lane = (int)self()->lane, by = (int)(operand % WARP_SIZE);
  int segment = (int)((control >> 8) % WARP_SIZE), first = lane & segment;
  int bound = first | ((int)(control % WARP_SIZE) & ~segment);
  int source = kind == UP          ? lane - by
               : kind == DOWN      ? lane + by
               : kind == BUTTERFLY ? lane ^ by
                                   : first | (by & ~segment);
  bool is_inside = kind == UP ? source >= bound : source <= bound;
  return meet(lanes, value, (uint32_t)(is_inside ? source : lane))->value;
}

#define SHUFFLE(name, kind)                                                                        \
  uint32_t NVVM(shfl_sync_##name##_i32)(uint32_t lanes, uint32_t value, uint32_t operand,          \
                                        uint32_t control) {                                        \
    return shuffle(kind, lanes, value, operand, control);                                          \
  }                                                                                                \
  float NVVM(shfl_sync_##name##_f32)(uint32_t lanes, float value, uint32_t operand,                \
                                     uint32_t control) {                                           \
    return __builtin_bit_cast(                                                                     \
        float, shuffle(kind, lanes, __builtin_bit_cast(uint32_t, value), operand, control));       \
  }
SHUFFLE(up, UP)
SHUFFLE(down, DOWN)
SHUFFLE(bfly, BUTTERFLY)
SHUFFLE(idx, INDEX)

bool NVVM(isspacep_local)(const void *address) { return is_on_stack(address); }
bool NVVM(isspacep_shared)(const void *address) { return is_in_shared_memory(address); }
bool NVVM(isspacep_const)(const void *address) { return is_in_constant_memory(address); }
bool NVVM(isspacep_global)(const void *address) {
  return !is_on_stack(address) && !is_in_shared_memory(address) && !is_in_constant_memory(address);
}

int STAND_IN(vprintf)(const char *format, const void *packed) {
  return __sim_host.print(format, packed);
}
void *STAND_IN(malloc)(size_t size) { return __sim_host.allocate(size); }
void STAND_IN(free)(void *memory) { __sim_host.release(memory); }

void STAND_IN(__assertfail)(const char *assertion, const char *file, uint32_t line,
                            const char *function, size_t character_size) {
  const struct {
    const char *file;
    uint32_t line;
    const char *function, *assertion;
  } packed = {file, line, function, assertion};
  __sim_host.print("%s:%u: %s: Assertion `%s` failed.\n", &packed);
  __sim_host.stop(SIM_TRAP);
}
