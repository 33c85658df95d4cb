// The pool, over a back end that only counts.
#include "runtime/memory/pool.h"
#include "base/range_tree.h"
#include "unit.h"

static struct {
  RangeTree sizes;
  uintptr_t next;
  size_t used, capacity, calls;
} fake;

static Error *allocate(BackendDevice *device, MemoryKind kind, size_t size, uintptr_t *address) {
  fake.calls++;
  if (size > fake.capacity - fake.used) return error_new(ERROR_OUT_OF_MEMORY, "full");
  fake.used += size;
  *address = fake.next;
  fake.next += align_up(size, BACKEND_ALIGNMENT);
  return range_tree_put(&fake.sizes, *address, (void *)size);
}

static Error *release(BackendDevice *device, MemoryKind kind, uintptr_t address) {
  assert_non_null(range_tree_get(&fake.sizes, address));
  fake.used -= (size_t)range_tree_get(&fake.sizes, address);
  range_tree_remove(&fake.sizes, address);
  return NULL;
}

static Pool *fresh_pool(size_t capacity, size_t idle_limit) {
  static const Backend backend = {.allocate = allocate, .release = release};
  range_tree_destroy(&fake.sizes);
  fake = (__typeof__(fake)){.next = MIB, .capacity = capacity};
  Pool *pool = NULL;
  assert_ok(pool_create(&backend, NULL, NULL, idle_limit, &pool));
  return pool;
}

static void blocks_are_aligned_and_never_overlap(void **state) {
  Pool *pool = fresh_pool(SIZE_MAX, 8 * MIB);
  RangeTree live = {0}; // address -> size
  unsigned seed = 2;
  for (int step = 0; step < 20000; step++) {
    RangeHit victim = range_tree_at_or_before(&live, random_below(&seed, fake.next));
    if (victim.found && random_below(&seed, 2)) {
      assert_ok(pool_free(pool, victim.key));
      range_tree_remove(&live, victim.key);
      continue;
    }
    size_t size = 1 + random_below(&seed, (size_t)1 << random_below(&seed, 20));
    uintptr_t address = 0;
    assert_ok(pool_allocate(pool, size, &address));
    assert_int_equal(address % MIN((size_t)1 << log2_up(size), BACKEND_ALIGNMENT), 0);
    RangeHit below = range_tree_at_or_before(&live, address + size - 1);
    assert_true(below.key + (size_t)below.value <= address);
    assert_ok(range_tree_put(&live, address, (void *)size));
  }
  for (RangeHit hit; (hit = range_tree_at_or_after(&live, 0)).found;
       range_tree_remove(&live, hit.key))
    assert_ok(pool_free(pool, hit.key));
  assert_in_range(fake.used, 1, 8 * MIB);
  assert_ok(pool_trim(pool));
  assert_int_equal(fake.used, 0);
  range_tree_destroy(&live);
}

static void a_freed_block_is_used_again_unless_it_exceeds_the_limit(void **state) {
  Pool *pool = fresh_pool(SIZE_MAX, 100 * MIB);
  uintptr_t kept = 0, again = 0, huge = 0;
  assert_ok(pool_allocate(pool, 64 * MIB, &kept));
  assert_ok(pool_free(pool, kept));
  assert_ok(pool_allocate(pool, 101 * MIB, &huge));
  assert_ok(pool_free(pool, huge));
  assert_int_equal(fake.used, 64 * MIB);
  assert_ok(pool_allocate(pool, 63 * MIB, &again));
  assert_true(again == kept && fake.calls == 2);
}

static void a_full_device_gets_idle_memory_back(void **state) {
  Pool *pool = fresh_pool(65 * MIB, 100 * MIB);
  uintptr_t address = 0;
  assert_ok(pool_allocate(pool, 32 * MIB, &address));
  assert_ok(pool_free(pool, address));
  assert_ok(pool_allocate(pool, 65 * MIB, &address));
  assert_refused(pool_allocate(pool, 1, &address), ERROR_OUT_OF_MEMORY, "cannot allocate 1 byte");
  assert_refused(pool_allocate(pool, SIZE_MAX, &address), ERROR_OUT_OF_MEMORY, "EiB");
}

static void only_what_is_allocated_can_be_freed(void **state) {
  Pool *pool = fresh_pool(SIZE_MAX, MIB);
  uintptr_t address = 0;
  assert_ok(pool_allocate(pool, 100, &address));
  assert_refused(pool_free(pool, address + 8), ERROR_INVALID, "not allocated");
  assert_refused(pool_free(pool, 8), ERROR_INVALID, "not allocated");
  assert_ok(pool_free(pool, address));
  assert_refused(pool_free(pool, address), ERROR_INVALID, "not allocated");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(blocks_are_aligned_and_never_overlap),
      cmocka_unit_test(a_freed_block_is_used_again_unless_it_exceeds_the_limit),
      cmocka_unit_test(a_full_device_gets_idle_memory_back),
      cmocka_unit_test(only_what_is_allocated_can_be_freed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
