// Sixteen threads run a random mix of constructs, on data of their own and on data that they share.
// Usage: soak [SECONDS]. With a time, memory must also stay flat once a fifth of it has passed.
// clang 19 leaves out the step of an update whose length is not a constant.
// REQUIRES: since-22
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { THREADS = 16, LONGEST = 20000, QUICK_ROUNDS = 30, MOST_GROWTH = 8 << 20 };

typedef struct {
  int count, *values;
} Row;
#pragma omp declare mapper(Row row) map(row, row.values[0 : row.count])

static int table[LONGEST];
static Row shared_row = {LONGEST, table};

// `data` holds 0, 1, 2... before and after each of these.
typedef void Work(int device, int *data, int n);

static void check_and_reset(int *data, int n, int times) {
  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += data[i] != times * i, data[i] = i;
  CHECK_EQUAL(wrong, 0);
}

static void add_shared_table(int device, int *data, int n) {
#pragma omp target teams loop device(device) map(data[0 : n]) map(to : table)
  for (int i = 0; i < n; i++) data[i] += table[i];
  check_and_reset(data, n, 2);
}

static void reduce_shared_row(int device, int *data, int n) {
  long sum = 0;
#pragma omp target teams distribute parallel for device(device) map(to : shared_row)               \
    reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += shared_row.values[i];
  CHECK_EQUAL(sum, (long)n * (n - 1) / 2);
}

static void copy_deeply(int device, int *data, int n) {
  Row rows[] = {{n / 2, data}, {n - n / 2, data + n / 2}};
#pragma omp target teams loop device(device) map(rows[0 : 2])
  for (int i = 0; i < n; i++) *(i < n / 2 ? rows[0].values + i : rows[1].values + i - n / 2) *= 3;
  CHECK(rows[0].values == data);
  check_and_reset(data, n, 3);
}

static void update_by_halves(int device, int *data, int n) {
#pragma omp target data device(device) map(alloc : data[0 : n])
  {
#pragma omp target update device(device) to(data[0 : n])
    memset(data, 0, n * sizeof *data);
#pragma omp target update device(device) from(data[0 : (n + 1) / 2 : 2])
#pragma omp target update device(device) from(data[1 : n / 2 : 2])
  }
  check_and_reset(data, n, 1);
}

static void run_chain(int device, int *data, int n) {
#pragma omp target enter data device(device) map(to : data[0 : n]) nowait depend(out : *data)
  for (int link = 0; link < 2; link++) {
#pragma omp target teams loop device(device) map(to : table) nowait depend(inout : *data)
    for (int i = 0; i < n; i++) data[i] += table[i];
  }
#pragma omp target exit data device(device) map(from : data[0 : n]) nowait depend(inout : *data)
#pragma omp taskwait
  check_and_reset(data, n, 3);
}

static void call_routines(int device, int *data, int n) {
  int host = omp_get_initial_device(), *copy = omp_target_alloc(n * sizeof *data, device);
  CHECK_EQUAL(omp_target_memcpy(copy, data, n * sizeof *data, 0, 0, device, host), 0);
#pragma omp target teams loop device(device) is_device_ptr(copy)
  for (int i = 0; i < n; i++) copy[i] *= 5;
  CHECK_EQUAL(omp_target_memcpy(data, copy, n * sizeof *data, 0, 0, host, device), 0);
  omp_target_free(copy, device);
  check_and_reset(data, n, 5);
}

// Returns how many pieces of work were done.
static long work_until(double end, unsigned seed) {
  static Work *const kinds[] = {add_shared_table, reduce_shared_row, copy_deeply,
                                update_by_halves, run_chain,         call_routines};
  long done = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : done) firstprivate(seed)
  {
    int *data = memcpy(malloc(sizeof table), table, sizeof table);
    seed += omp_get_thread_num();
    for (; !failed_checks && (done < QUICK_ROUNDS || omp_get_wtime() < end); done++) {
      int n = 4 + rand_r(&seed) % (LONGEST - 4) / (1 << rand_r(&seed) % 10);
      kinds[rand_r(&seed) % (sizeof kinds / sizeof *kinds)](rand_r(&seed) % omp_get_num_devices(),
                                                            data, n);
    }
    CHECK(!is_present(data));
    free(data);
  }
  return done;
}

int main(int argc, char **argv) {
  double seconds = argc > 1 ? atof(argv[1]) : 0, start = omp_get_wtime();
  for (int i = 0; i < LONGEST; i++) table[i] = i;
  long done = work_until(start + seconds / 5, 100), early = resident_bytes();
  done += work_until(start + seconds, 200);
  long late = resident_bytes();
  printf("%ld rounds; memory went from %ld to %ld KiB\n", done, early >> 10, late >> 10);
  CHECK(!seconds || late - early < MOST_GROWTH);
  CHECK(!is_present(table) && !is_present(&shared_row));
  return verdict();
}
