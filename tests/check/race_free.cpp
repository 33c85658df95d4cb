// Each of these shares data in a way that OpenMP orders, and must give its result and no finding.
// RUN: %cxx %instrumented -O0 -fopenmp-version=51
// RUN: %check %t 2>&1 | count 0
// RUN: %cxx %instrumented -O2 -fopenmp-version=51
// RUN: env OMP_CANCELLATION=true %check %t 2>&1 | count 0
#include "check.h"

#include <vector>

enum { N = 1000 };

static void neighbouring_bytes() {
  char bytes[N];
  struct __attribute__((packed)) {
    char tag;
    double value;
  } packed[N];
#pragma omp target teams distribute parallel for map(from : bytes, packed)
  for (int i = 0; i < N; i++) packed[i].value = packed[i].tag = bytes[i] = 7;
  CHECK_EQUAL(bytes[N - 1] + packed[N - 1].value, 14);
}

static void scratch_by_number() {
  int scratch[8][32], out[N];
#pragma omp target teams distribute num_teams(8) thread_limit(32) map(alloc : scratch)             \
    map(from : out)
  for (int block = 0; block < N / 50; block++) {
#pragma omp parallel for
    for (int i = 50 * block; i < 50 * block + 50; i++) {
      int *own = &scratch[omp_get_team_num()][omp_get_thread_num()];
      *own = i;
      out[i] = *own;
    }
  }
  CHECK_EQUAL(out[77], 77);
}

static void scratch_by_ticket() {
  int scratch[16], tickets = 0, out[N];
#pragma omp target parallel num_threads(16) map(alloc : scratch) map(tickets) map(from : out)
  {
    int own;
#pragma omp atomic capture
    own = tickets++;
#pragma omp for
    for (int i = 0; i < N; i++) out[i] = scratch[own] = i;
  }
  CHECK_EQUAL(out[77], 77);
}

static void private_heap() {
  int out[N];
#pragma omp target teams num_teams(3) map(from : out)
  {
    int *shared = (int *)omp_alloc(sizeof(int), omp_pteam_mem_alloc);
#pragma omp distribute
    for (int block = 0; block < 10; block++) {
      *shared = 100 * block;
#pragma omp parallel
      {
        std::vector<int> own;
#pragma omp for
        for (int i = 0; i < 100; i++) {
          own.push_back(*shared + i);
          out[*shared + i] = own.back();
        }
      }
    }
    omp_free(shared, omp_pteam_mem_alloc);
  }
  CHECK_EQUAL(out[777], 777);
}

static void fixed_schedules() {
  int bins[4] = {0}, a[N], b[N];
#pragma omp target parallel num_threads(4) map(bins) map(alloc : a) map(from : b)
  {
#pragma omp for schedule(static, 1) nowait
    for (int i = 0; i < N; i++) bins[i % 4]++;
#pragma omp for schedule(static) nowait
    for (int i = 0; i < N; i++) a[i] = i;
#pragma omp for schedule(static)
    for (int i = 0; i < N; i++) b[i] = a[i];
  }
  CHECK_EQUAL(bins[3] + b[7], N / 4 + 7);
}

static void ordered_loops() {
  int a[N] = {0}, b[20][20] = {{0}};
#pragma omp target parallel
  {
#pragma omp for ordered schedule(dynamic) nowait
    for (int i = 1; i < N; i++)
#pragma omp ordered
      a[i] = a[i - 1] + 1;
#pragma omp for ordered(2) schedule(static, 1)
    for (int i = 1; i < 20; i++)
      for (int j = 1; j < 20; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
        b[i][j] = std::max(b[i - 1][j], b[i][j - 1]) + 1;
#pragma omp ordered depend(source)
      }
  }
  CHECK_EQUAL(a[N - 1] + b[19][19], N - 1 + 37);
}

static void hand_over_under_lock() {
  int data = 0, is_ready = 0, got = 0;
#pragma omp target map(data, is_ready, got)
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    for (bool is_done = false; !is_done;) {
      bool is_producer = omp_get_thread_num() == 1;
      if (is_producer) data = 7;
      omp_set_lock(&lock);
      is_done = is_ready |= is_producer;
      omp_unset_lock(&lock);
      if (is_done && !is_producer) got = data;
    }
    omp_destroy_lock(&lock);
  }
  CHECK_EQUAL(got, 7);
}

// As CUDA's reductions in one kernel do.
static void last_team_adds() {
  int partial[8][4], ended = 0, sum = 0;
#pragma omp target teams num_teams(8) map(alloc : partial) map(ended, sum)
  {
#pragma omp parallel num_threads(4)
    partial[omp_get_team_num()][omp_get_thread_num()] = 1;
    int before;
#pragma omp parallel num_threads(1)
    {
#pragma omp atomic capture
      before = ended++;
#pragma omp flush
    }
    for (int i = 0; before == 7 && i < 32; i++) sum += partial[i / 4][i % 4];
  }
  CHECK_EQUAL(sum, 32);
}

static void teams_wait_for_each_other() {
  int values[3], arrived = 0, got[3];
#pragma omp target teams num_teams(3) map(alloc : values) map(arrived) map(from : got)
#pragma omp parallel num_threads(2)
  {
    int team = omp_get_team_num();
#pragma omp single
    values[team] = team;
#pragma omp masked
    {
      __atomic_fetch_add(&arrived, 1, __ATOMIC_RELEASE);
      while (__atomic_load_n(&arrived, __ATOMIC_ACQUIRE) < 3) {
      }
    }
#pragma omp barrier
#pragma omp single
    got[team] = values[(team + 1) % 3];
  }
  CHECK_EQUAL(got[0] + got[1] + got[2], 3);
}

#pragma omp begin declare target
static int team_value;
#pragma omp allocate(team_value) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

static void team_memory_outlasts_a_wait() {
  int arrived = 0, got[2];
#pragma omp target teams num_teams(2) map(arrived) map(from : got)
  {
    team_value = omp_get_team_num() + 5;
    __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&arrived, __ATOMIC_RELAXED) < 2) {
    }
    got[omp_get_team_num()] = team_value;
  }
  CHECK(got[0] == 5 && got[1] == 6);
}

struct Best {
  int value;
};
#pragma omp declare reduction(best:Best : omp_out.value = std::max(omp_out.value, omp_in.value))   \
    initializer(omp_priv = omp_orig)

static void clauses() {
  Best best = {0};
  int last = 0, sums[4] = {0}, copied = 0;
#pragma omp target teams distribute parallel for reduction(best : best) reduction(+ : sums)        \
    lastprivate(last)
  for (int i = 0; i < N; i++) {
    best.value = std::max(best.value, last = i);
    sums[i % 4]++;
  }
#pragma omp target parallel reduction(max : copied)
  {
    int own;
#pragma omp single copyprivate(own)
    own = 7;
    copied = own;
  }
  CHECK_EQUAL(best.value + last + sums[1] + copied, 2 * (N - 1) + N / 4 + 7);
}

static void tasks() {
  int out[8][10];
#pragma omp target parallel for map(from : out)
  for (int row = 0; row < 8; row++) {
#pragma omp taskloop
    for (int i = 0; i < 10; i++) out[row][i] = i;
  }
  CHECK_EQUAL(out[7][9], 9);
  int tickets = 0, sum = 0;
#pragma omp target parallel num_threads(3) map(tickets)
#pragma omp task firstprivate(sum)
  for (int i = 0; i < 200; i++) sum += __atomic_fetch_add(&tickets, 1, __ATOMIC_RELAXED) >= 0;
  CHECK_EQUAL(tickets, 600);
}

static int first_asked(int value) {
  static int kept = value;
  return kept;
}

static void static_local() {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++) sum += first_asked(1);
  CHECK_EQUAL(sum, N);
}

static void cancelled_search() {
  int found = 0;
#pragma omp target parallel map(found)
#pragma omp for
  for (int i = 0; i < N; i++) {
    if (i == 77) {
      found = i;
#pragma omp cancel for
    }
#pragma omp cancellation point for
  }
  CHECK_EQUAL(found, 77);
}

static void kernels_from_host_threads() {
  int sum = 0;
#pragma omp parallel num_threads(3) reduction(+ : sum)
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++) sum++;
  CHECK_EQUAL(sum, 3 * N);
}

int main() {
  for (auto each : {neighbouring_bytes, scratch_by_number, scratch_by_ticket, private_heap,
                    fixed_schedules, ordered_loops, hand_over_under_lock, last_team_adds,
                    teams_wait_for_each_other, team_memory_outlasts_a_wait, clauses, tasks,
                    static_local, cancelled_search, kernels_from_host_threads})
    each();
  return verdict();
}
