// RUN: %cc %instrumented -O0
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
// RUN: %cc %instrumented -O2
// RUN: not %check %t 2>&1 | %findings
// RUN: %check %t fixed 2>&1 | count 0
//
// The findings are the same on one core, and there are none if only the mappings are checked.
// RUN: not %check %t 2>%t.many
// RUN: env OMP_NUM_THREADS=1 not taskset -c 0 %check %t 2>%t.one
// RUN: diff %t.many %t.one
// RUN: %check --no-races %t 2>&1 | count 0
#include "Inputs/twins.h"

#include <string.h>

static void missing_reduction(void) {
  double sum = 0;
  if (fixed) {
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) sum += i;
  } else {
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+5]]: iteration 1 reads sum, which iteration 0 writes, and nothing orders the two
    // CHECK-NEXT: written by iteration 0 at {{.*}}.c:[[@LINE+4]]
    // CHECK-NEXT: mapped by map(tofrom: sum) at {{.*}}.c:[[@LINE+2]]
    // CHECK-NEXT: fix: add reduction(+: sum)
#pragma omp target teams distribute parallel for map(tofrom : sum)
    for (int i = 0; i < N; i++) sum += i;
  }
  EXPECT(sum, N * (N - 1) / 2);
}

// The optimizer would keep the counter in a register.
static void shared_inner_counter(void) {
  double a[N];
  int j;
  if (fixed) {
#pragma omp target teams distribute parallel for private(j) map(from : a)
    for (int i = 0; i < N; i++)
      for (j = 0; j < 3; j++) a[i] = j;
  } else {
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+6]]: iteration 1 writes j, which iteration 0 reads
    // CHECK-NEXT: read by iteration 0 at {{.*}}.c:[[@LINE+5]]
    // CHECK-NEXT: fix: add private(j)
#pragma omp target map(from : a)
#pragma omp teams distribute parallel for
    for (int i = 0; i < N; i++)
      for (j = 0; j < 3; j++) a[i] = j;
  }
  EXPECT(a[7], 2);
}

// Only two iterations meet, and one thread is likely to run both.
static void rare_collision(void) {
  enum { MANY = 100000 };
  static int counts[MANY];
#pragma omp target teams distribute parallel for
  for (int i = 0; i < MANY; i++) {
    int *count = &counts[i - (i == 54321)];
    if (fixed) {
#pragma omp atomic
      ++*count;
    } else {
      // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: iteration 54321 reads counts[54320], which iteration 54320 writes
      // CHECK: fix: put `#pragma omp atomic` before the update
      ++*count;
    }
  }
  EXPECT(counts[54320], 2);
}

static void neighbours(void) {
  float a[N + 1] = {0}, b[N + 1] = {0};
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) {
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+4]]: iteration 1 writes a[1], which iteration 0 reads
    // CHECK-NEXT: read by iteration 0 at {{.*}}.c:[[@LINE+2]]
    // CHECK: fix: these iterations depend on each other
    float next = a[i + 1];
    (fixed ? b : a)[i] = next + 1;
  }
  EXPECT(b[7], 1);
}

static void critical_across_teams(void) {
  int count = 0;
#pragma omp target teams distribute parallel for num_teams(fixed ? 1 : 2) map(count)
  for (int i = 0; i < N; i++) {
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+3]]: iteration 500 of team 1 reads count, which iteration 499 of team 0 writes
    // CHECK: fix: {{.*}}critical and locks order only the threads of one team
#pragma omp critical
    count++;
  }
  EXPECT(count, N);
}

static void team_shared_tile(void) {
  int out[4][64];
#pragma omp target teams num_teams(4) thread_limit(64) map(from : out)
  {
    int tile[64] = {0};
#pragma omp parallel
    {
      int thread = omp_get_thread_num();
      // CHECK: error[data-race]: {{.*}}.c:[[@LINE+3]]: thread 32 writes tile[32], which thread 31 reads
      // CHECK-NEXT: read by thread 31 at {{.*}}.c:[[@LINE+6]]
      // CHECK-NEXT: fix: put `#pragma omp barrier` between the two
      tile[thread] = thread;
      if (fixed) {
#pragma omp barrier
      }
      out[omp_get_team_num()][thread] = thread < 32 ? tile[63 - thread] : 0;
    }
  }
  EXPECT(out[3][0], 63);
}

#pragma omp begin declare target
static int static_tile[64];
#pragma omp allocate(static_tile) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

static void team_shared_static(void) {
  int out[4];
#pragma omp target teams num_teams(4) map(from : out)
#pragma omp parallel num_threads(64)
  {
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+1]]: thread 63 writes static_tile[63], which thread 0 reads
    static_tile[omp_get_thread_num()] = omp_get_team_num();
    if (fixed) {
#pragma omp barrier
    }
    if (omp_get_thread_num() == 0) out[omp_get_team_num()] = static_tile[63];
  }
  EXPECT(out[3], 3);
}

static void nowait_loop(void) {
  int a[N] = {0}, b[N];
#pragma omp target parallel map(from : b)
  {
#pragma omp for nowait schedule(dynamic)
    for (int i = 0; i < N; i++) a[i] = i;
    if (fixed) {
#pragma omp barrier
    }
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE-4]]: iteration {{[0-9]+}} on thread {{[0-9]+}} writes a[{{[0-9]+}}], which iteration
    // CHECK: fix: put `#pragma omp barrier` between the two, or remove a nowait clause
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: iteration {{.*}} reads a[
#pragma omp for schedule(dynamic)
    for (int i = 0; i < N; i++) b[i] = a[i];
  }
  EXPECT(b[7], 7);
}

static void two_distribute_loops(void) {
  int a[N] = {0}, last = 0;
#pragma omp target teams num_teams(fixed ? 1 : 2) map(last)
  {
#pragma omp distribute
    for (int i = 0; i < N; i++) a[i] = i;
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE-1]]: iteration 999 of team 1 writes a[999], which team 0 reads
    // CHECK: fix: put the two in separate target regions
    if (omp_get_team_num() == 0) last = a[N - 1];
  }
  EXPECT(last, N - 1);
}

static void half_atomic(void) {
  int count = 0, seen = 0;
#pragma omp target parallel num_threads(2) map(count, seen)
  {
#pragma omp atomic
    count++;
    if (fixed) {
#pragma omp barrier
    }
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: thread 1 reads count, which thread 0 writes
    // CHECK-NEXT: written atomically by thread 0
    if (omp_get_thread_num() == 1) seen = count;
  }
  EXPECT(seen, 2);
}

// A check must not hang where the program does not.
static void waits_on_plain_flag(void) {
  int flag = 0;
#pragma omp target parallel num_threads(2) map(flag)
  if (fixed) {
#pragma omp atomic write
    flag = 1;
  } else if (omp_get_thread_num() == 1) {
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: thread 1 writes flag, which thread 0 reads
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+3]]: thread 0 reads flag, which thread 1 writes
    flag = 1;
  } else {
    while (!flag) { // NOLINT(bugprone-infinite-loop): another thread sets it
    }
  }
  EXPECT(flag, 1);
}

static void copied_structs(void) {
  Particle in[8] = {[7].mass = 7}, out[8];
  for (int i = 0; i < 8; i++) in[i].tag = (char)i;
#pragma omp target teams distribute parallel for map(from : out)
  for (int i = 0; i < 8; i++)
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+1]]: iteration 1 writes out[7].tag, which iteration 0 writes
    memcpy(&out[fixed ? i : 7], &in[i], sizeof *in);
  EXPECT(out[7].mass, 7);
}

static void last_writer_wins(void) {
  int found = 0;
#pragma omp target teams distribute parallel for map(found)
  for (int i = 0; i < N; i++)
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: iteration 1 writes found, which iteration 0 writes
    // CHECK: fix: add private(found), or lastprivate(found)
    found = fixed ? 1 : i;
  EXPECT(found, 1);
}

static void reduction_in_each_team(void) {
  int sum = 0;
#pragma omp target teams num_teams(fixed ? 1 : 2) map(sum)
  // CHECK: error[data-race]: {{.*}}: thread 0 of team 1 reads sum, which thread 0 of team 0 writes
  // CHECK: fix: give the teams construct the same reduction clause for 'sum'
#pragma omp distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++) sum++;
  EXPECT(sum, N);
}

static void late_reset(void) {
  int count = 7;
#pragma omp target parallel num_threads(8) map(count)
  {
    if (omp_get_thread_num() == 0) count = 0;
    if (fixed) {
#pragma omp barrier
    }
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+3]]: thread 1 writes count, which thread 0 writes
    // CHECK-NEXT: written by thread 0 at {{.*}}.c:[[@LINE-5]]
#pragma omp atomic
    count++;
  }
  EXPECT(count, 8);
}

static void maximum_and_recurrence(void) {
  int a[N], most = -1;
  for (int i = 0; i < N; i++) a[i] = N - i;
#pragma omp target parallel for num_threads(fixed ? 1 : 2) map(most)
  for (int i = 0; i < N; i++)
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: iteration 1 reads most
    // CHECK: fix: add reduction(+: most), with the update's own operator
    if (a[i] > most) most = a[i];
#pragma omp target parallel for num_threads(fixed ? 1 : 2)
  for (int i = 1; i < N; i++)
    // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: iteration 1 reads a[1]
    // CHECK: fix: these iterations depend on each other
    a[i] += a[i - 1];
  EXPECT(most + a[1], 3 * N - 1);
}

static int twice(int value, int is_fixed) {
  static int scratch;
  int own, *kept = is_fixed ? &own : &scratch;
  // CHECK: error[data-race]: {{.*}}.c:[[@LINE+2]]: iteration 1 writes scratch
  // CHECK: fix: make 'scratch' a local variable that is not static
  *(volatile int *)kept = value;
  return 2 * *(volatile int *)kept;
}

static void static_in_callee(void) {
  int a[N];
#pragma omp target teams distribute parallel for map(from : a)
  for (int i = 0; i < N; i++) a[i] = twice(i, fixed);
  EXPECT(a[7], 14);
}

CASES(missing_reduction, shared_inner_counter, rare_collision, neighbours, critical_across_teams,
      team_shared_tile, team_shared_static, nowait_loop, two_distribute_loops, half_atomic,
      waits_on_plain_flag, copied_structs, last_writer_wins, reduction_in_each_team, late_reset,
      maximum_and_recurrence, static_in_callee)
