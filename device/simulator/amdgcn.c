// AMD's intrinsics, for waves of 64 lanes.
#include "device/simulator/stand_in.h"

#define AMDGCN(name) STAND_IN(llvm_amdgcn_##name)
#define REGISTER(name, value)                                                                      \
  uint32_t AMDGCN(name)(void) { return value; }
#define REGISTERS(name, values)                                                                    \
  REGISTER(name##_x, (values)[0]) REGISTER(name##_y, (values)[1]) REGISTER(name##_z, (values)[2])
#define IN_CONSTANT_MEMORY __attribute__((address_space(4)))

enum { WAVE_SIZE = 64 };

REGISTERS(workitem_id, self()->id)
REGISTERS(workgroup_id, self()->team)
REGISTER(wavefrontsize, WAVE_SIZE)

const void IN_CONSTANT_MEMORY *AMDGCN(implicitarg_ptr)(void) {
  return (const void IN_CONSTANT_MEMORY *)((uintptr_t)&self()->grid->hidden + SIM_DEVICE_TAG);
}

const void IN_CONSTANT_MEMORY *AMDGCN(dispatch_ptr)(void) {
  return (const void IN_CONSTANT_MEMORY *)((uintptr_t)&self()->grid->packet + SIM_DEVICE_TAG);
}

static uint32_t count_below_lane(uint64_t lanes) {
  return (uint32_t)__builtin_popcountll(lanes & (((uint64_t)1 << self()->lane) - 1));
}

uint32_t AMDGCN(mbcnt_lo)(uint32_t lanes, uint32_t base) { return base + count_below_lane(lanes); }
uint32_t AMDGCN(mbcnt_hi)(uint32_t lanes, uint32_t base) {
  return base + count_below_lane((uint64_t)lanes << 32);
}

uint64_t AMDGCN(s_memrealtime)(void) { return read_clock(); }
uint64_t AMDGCN(s_memtime)(void) { return read_clock(); }
void AMDGCN(s_sleep)(uint32_t length) { __sim_host.yield(); }
void AMDGCN(s_barrier)(void) { __sim_host.barrier(0, 0); }

void AMDGCN(wave_barrier)(void) { meet_active_lanes(0, 0); }
uint64_t AMDGCN(ballot_i64)(bool is_set) { return meet_active_lanes(is_set, 0)->ballot; }
uint32_t AMDGCN(ballot_i32)(bool is_set) { return (uint32_t)meet_active_lanes(is_set, 0)->ballot; }

// A lane that is not active gives 0.
static uint32_t fetch(uint32_t value, uint32_t source) {
  const SimMeeting *meeting = meet_active_lanes(value, source);
  return meeting->lanes >> source & 1 ? meeting->value : 0;
}

uint32_t AMDGCN(ds_bpermute)(uint32_t address, uint32_t value) {
  return fetch(value, address / sizeof value % WAVE_SIZE);
}

// Two bits of `pattern` for each lane of a group of four say which of them it reads.
static uint32_t source_in_quad(uint32_t lane, uint32_t pattern) {
  return (lane & ~3u) | (pattern >> lane % 4 * 2 & 3);
}

// LLVM 23 turns a shuffle with a fixed pattern into one of the next two.
uint32_t AMDGCN(ds_swizzle)(uint32_t value, uint32_t pattern) {
  enum { QUADS = 0x8000, ROTATION = 0xc000, FFT = 0xe000, BACKWARDS = 0x400 };
  uint32_t lane = self()->lane, low = pattern & 31, middle = pattern >> 5 & 31, source;
  if (pattern >= FFT) __builtin_trap();
  if (pattern >= ROTATION)
    source = (lane & low) | ((pattern & BACKWARDS ? lane - middle : lane + middle) & ~low);
  else if (pattern >= QUADS)
    source = source_in_quad(lane, pattern);
  else
    source = ((lane & low) | middle) ^ (pattern >> 10 & 31);
  return fetch(value, (lane & 32) | (source & 31));
}

// The lane that `control` selects on gfx9, or one outside the wave if it selects none.
static uint32_t dpp_source(uint32_t lane, uint32_t control) {
  enum { ROW = 16, NONE = WAVE_SIZE };
  uint32_t row = lane & -ROW, place = lane % ROW, distance = control % ROW;
  switch (control) {
  case 0 ... 0xff: return source_in_quad(lane, control);
  case 0x101 ... 0x10f: return place + distance < ROW ? lane + distance : NONE;
  case 0x111 ... 0x11f: return place >= distance ? lane - distance : NONE;
  case 0x121 ... 0x12f: return row + (place - distance) % ROW;
  case 0x130: return lane + 1;
  case 0x134: return (lane + 1) % WAVE_SIZE;
  case 0x138: return lane - 1;
  case 0x13c: return (lane - 1) % WAVE_SIZE;
  case 0x140: return lane ^ (ROW - 1);
  case 0x141: return lane ^ (ROW / 2 - 1);
  case 0x142: return row - 1;
  case 0x143: return lane >= 32 ? 31 : NONE;
  default: __builtin_trap();
  }
}

uint32_t AMDGCN(update_dpp_i32)(uint32_t old, uint32_t value, uint32_t control, uint32_t rows,
                                uint32_t banks, bool absent_gives_zero) {
  uint32_t lane = self()->lane, source = dpp_source(lane, control);
  const SimMeeting *meeting = meet_active_lanes(value, source % WAVE_SIZE);
  if (!(rows >> lane / 16 & banks >> lane / 4 % 4 & 1)) return old;
  if (source < WAVE_SIZE && meeting->lanes >> source & 1) return meeting->value;
  return absent_gives_zero ? 0 : old;
}

static uint32_t read_lane(uint32_t value, uint32_t lane) {
  return meet_active_lanes(value, lane % WAVE_SIZE)->value;
}

static uint32_t first_lane(void) {
  return (uint32_t)__builtin_ctzll(meet_active_lanes(0, 0)->lanes);
}

uint32_t AMDGCN(readlane_i32)(uint32_t value, uint32_t lane) { return read_lane(value, lane); }
uint32_t AMDGCN(readfirstlane_i32)(uint32_t value) { return read_lane(value, first_lane()); }

bool AMDGCN(is_private)(const void *address) { return is_on_stack(address); }
bool AMDGCN(is_shared)(const void *address) { return is_in_shared_memory(address); }

float AMDGCN(rcp_f32)(float x) { return 1 / x; }
float AMDGCN(exp2_f32)(float x) { return __builtin_exp2f(x); }
float AMDGCN(log_f32)(float x) { return __builtin_log2f(x); }
float AMDGCN(rsq_f32)(float x) { return 1 / __builtin_sqrtf(x); }
