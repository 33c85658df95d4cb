// omp_target_alloc and the routines that copy, fill and associate.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { N = 64 };
static int device, last_device, host;

static void copy_fill_and_associate(void) {
  int a[N], b[N] = {0};
  for (int i = 0; i < N; i++) a[i] = i;
  int *first = omp_target_alloc(sizeof a, device),
      *second = omp_target_alloc(sizeof a, last_device);
  CHECK_EQUAL(omp_target_memcpy(first, a, sizeof a, 0, 0, device, host), 0);
  CHECK(omp_target_memset(second, 0xff, sizeof a, last_device) == second);
  CHECK_EQUAL(omp_target_memcpy(second, first, 8, 4, 40, last_device, device), 0);
  CHECK_EQUAL(omp_target_memcpy(b, second, sizeof b, 0, 0, host, last_device), 0);
  CHECK(b[0] == -1 && b[1] == 10 && b[2] == 11 && b[3] == -1);

  // Associating the same pair again has no effect.
  for (int i = 0; i < 2; i++) CHECK_EQUAL(omp_target_associate_ptr(b, first, 16, 20, device), 0);
#pragma omp target map(tofrom : b[0 : 4])
  b[0] += 100;
  CHECK_EQUAL(b[0], -1);
#pragma omp target update from(b[0 : 1])
  CHECK_EQUAL(b[0], 105);
  CHECK_EQUAL(omp_target_disassociate_ptr(b, device), 0);
  CHECK(!is_present(b));
  omp_target_free(first, device);
  omp_target_free(second, last_device);
}

static void rectangles(void) {
  int from[4][5][6], back[3][4][5] = {{{0}}};
  for (int i = 0; i < 120; i++) from[i / 30][i / 6 % 5][i % 6] = i + 1;
  const size_t volume[] = {2, 3, 4}, from_at[] = {1, 2, 1}, to_at[] = {1, 0, 1};
  const size_t from_shape[] = {4, 5, 6}, to_shape[] = {3, 4, 5};
  int *middle = omp_target_alloc(sizeof back, device);
  CHECK_EQUAL(omp_target_memcpy_rect(middle, from, sizeof(int), 3, volume, to_at, from_at, to_shape,
                                     from_shape, device, host),
              0);
  CHECK_EQUAL(omp_target_memcpy_rect(back, middle, sizeof(int), 3, volume, to_at, to_at, to_shape,
                                     to_shape, host, device),
              0);
  for (int i = 0; i < 60; i++) {
    int x = i / 20, y = i / 5 % 4, z = i % 5;
    CHECK_EQUAL(back[x][y][z], x >= 1 && y < 3 && z >= 1 ? from[x][y + 2][z] : 0);
  }
  omp_target_free(middle, device);
}

static void async_copy_waits_for_its_dependence(void) {
  int value = 0, back = 0, *on_device = omp_target_alloc(sizeof value, device);
  omp_depend_t after_value;
#pragma omp depobj(after_value) depend(inout : value)
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : value) shared(value)
    usleep(50000), value = 42;
    omp_target_memcpy_async(on_device, &value, sizeof value, 0, 0, device, host, 1, &after_value);
    omp_target_memcpy_async(&back, on_device, sizeof value, 0, 0, host, device, 1, &after_value);
#pragma omp taskwait
  }
  CHECK_EQUAL(back, 42);
  omp_target_free(on_device, device);
}

int main(void) {
  device = omp_get_default_device();
  host = omp_get_initial_device();
  last_device = omp_get_num_devices() - 1;
  copy_fill_and_associate();
  rectangles();
  async_copy_waits_for_its_dependence();
  return verdict();
}
