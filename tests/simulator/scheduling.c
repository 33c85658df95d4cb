// What the simulator promises about memory, waiting and the order of threads.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: env FERRY_SIM_SEED=11 %run %t
// RUN: %run %t order > %t.0
// RUN: env FERRY_SIM_SEED=1 %run %t order > %t.1
// RUN: env FERRY_SIM_SEED=1 %run %t order | diff - %t.1
// RUN: env FERRY_SIM_SEED=2 %run %t order | not diff - %t.1
// RUN: not diff %t.0 %t.1
#include "Inputs/lanes.h"
#include "check.h"

#include <ompx.h>

#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define ADD(variable, amount) __atomic_fetch_add(&(variable), amount, __ATOMIC_ACQ_REL)

// The host's copies of the regions never run.
#if defined __NVPTX__ || defined __AMDGCN__
#define DEVICE_ONLY
#else
#define DEVICE_ONLY __attribute__((weak))
#endif

#pragma omp begin declare target
static unsigned per_team[4] __attribute__((loader_uninitialized));
#pragma omp allocate(per_team) allocator(omp_pteam_mem_alloc)

DEVICE_ONLY unsigned long __kmpc_warp_active_thread_mask(void);
DEVICE_ONLY unsigned __kmpc_get_warp_size(void);
DEVICE_ONLY void *__kmpc_get_dynamic_shared(void);
#pragma omp end declare target

static void each_team_gets_poisoned_shared_memory(void) {
  int poisoned = 0;
#pragma omp target teams ompx_bare num_teams(50) thread_limit(1) ompx_dyn_cgroup_mem(64)           \
    map(poisoned)
  {
    volatile unsigned *fixed = per_team, *dynamic = __kmpc_get_dynamic_shared();
    if (fixed[3] == 0x7f7f7f7f && dynamic[15] == 0x7f7f7f7f) ADD(poisoned, 1);
    fixed[3] = dynamic[15] = 0;
  }
  CHECK_EQUAL(poisoned, 50);
}

// Teams that run side by side must not see each other's shared memory.
static void teams_wait_for_each_other(int teams, int threads) {
  int arrived = 0, intact = 0;
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) map(arrived, intact)
  {
    if (ompx_thread_id_x() == 0) {
      per_team[0] = ompx_block_id_x();
      ADD(arrived, 1);
      while (LOAD(arrived) < teams) {
      }
    }
    ompx_sync_block_acq_rel();
    if (per_team[0] == (unsigned)ompx_block_id_x()) ADD(intact, 1);
  }
  CHECK_EQUAL(intact, teams * threads);
}

// The last team goes first, and the waiting ones count their tries, so they never repeat a state.
static void teams_take_turns_backwards(void) {
  int turn = 39;
  long tries = 0;
#pragma omp target teams ompx_bare num_teams(40) thread_limit(1) map(turn, tries)
  {
    long own = 0;
    while (LOAD(turn) != ompx_block_id_x()) own++;
    ADD(tries, own + 1);
    ADD(turn, -1);
  }
  CHECK_EQUAL(turn, -1);
  CHECK(tries >= 40);
}

static void warps_wait_on_a_volatile_flag(void) {
  int flag = 0, seen = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1024) map(flag, seen)
  {
    if (ompx_thread_id_x() == 1023) *(volatile int *)&flag = 1;
    if (ompx_thread_id_x() < 64)
      while (!*(volatile int *)&flag) {
      }
    ADD(seen, 1);
  }
  CHECK_EQUAL(seen, 1024);
}

static void threads_keep_their_own_stacks(void) {
  int kept = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(70) map(kept)
  {
    volatile int own = ompx_thread_id_x();
    ompx_sync_block_acq_rel();
    if (own == ompx_thread_id_x()) ADD(kept, 1);
  }
  CHECK_EQUAL(kept, 70);
}

#pragma omp begin declare target
__attribute__((noinline)) static int count_active_lanes(void) {
  return __builtin_popcountl(__kmpc_warp_active_thread_mask());
}
#pragma omp end declare target

// Lanes that part in a branch or a loop are together again after it.
static void lanes_converge(void) {
  int width = 0, in_branch[64], in_loop[64], after[64];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64)                                   \
    map(width, in_branch, in_loop, after)
  {
    int thread = ompx_thread_id_x();
    width = (int)__kmpc_get_warp_size();
    in_branch[thread] = thread % 4 ? 0 : count_active_lanes();
#pragma nounroll
    for (int round = 0; round <= thread % 2; round++) in_loop[thread] = count_active_lanes();
    after[thread] = count_active_lanes();
  }
  CHECK_EQUAL(width, is_sim64() ? 64 : 32);
  for (int thread = 0; thread < 64; thread++) {
    CHECK_EQUAL(in_branch[thread], thread % 4 ? 0 : width / 4);
    CHECK_EQUAL(in_loop[thread], thread % 2 ? width / 2 : width);
    CHECK_EQUAL(after[thread], width);
  }
}

int global;
#pragma omp declare target(global)

static void four_devices_have_their_own_globals(void) {
  CHECK_EQUAL(omp_get_num_devices(), 4);
  for (int device = 0; device < 4; device++) {
#pragma omp target device(device)
    global += 10 + device;
  }
  for (int device = 0; device < 4; device++) {
#pragma omp target update from(global) device(device)
    CHECK_EQUAL(global, 10 + device);
  }
}

static void print_the_order(void) {
  int order[16 * 40], next = 0;
#pragma omp target teams ompx_bare num_teams(16) thread_limit(40) map(order, next)
  order[ADD(next, 1)] = ompx_block_id_x() * 40 + ompx_thread_id_x();
  for (int i = 0; i < next; i++) printf("%d\n", order[i]);
}

int main(int argc, char **argv) {
  if (argc > 1) return print_the_order(), verdict();
  each_team_gets_poisoned_shared_memory();
  teams_wait_for_each_other(1500, 33);
  teams_wait_for_each_other(8, 1024);
  teams_take_turns_backwards();
  warps_wait_on_a_volatile_flag();
  threads_keep_their_own_stacks();
  lanes_converge();
  four_devices_have_their_own_globals();
  return verdict();
}
