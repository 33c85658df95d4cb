// A live mapping costs at most 128 bytes of host memory, in whatever order the mappings are made.
#include "openmp/map/plan.h"
#include "openmp/map/table.h"
#include "unit.h"

#include <malloc.h>

enum { MAPPINGS = 1 << 17, BUDGET = 128 };

static size_t heap_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

static void map_one(Plan *plan, MapTable *table, uintptr_t address) {
  map_plan_start(plan, table, CONSTRUCT_ENTER_DATA);
  assert_ok(VECTOR_PUSH(
      &plan->items,
      (MapItem){
          .kind = ITEM_DATA, .base = address, .begin = address, .size = 8, .result = NO_RESULT}));
  assert_ok(map_enter(plan));
  plan->allocations.items[0].address = address;
  assert_ok(map_place(plan));
  assert_ok(map_conclude(plan));
}

// An odd step visits every place once: rising, falling and scattered.
static void stays_within_its_budget(void **state) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  skip(); // their allocators do not answer mallinfo2
#endif
  const uintptr_t steps[] = {1, MAPPINGS - 1, 40503};
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    MapTable *table = NULL;
    Plan plan = {0};
    assert_ok(map_table_create(true, &table));
    size_t before = heap_in_use();
    for (uintptr_t k = 0; k < MAPPINGS; k++)
      map_one(&plan, table, MIB + k * steps[i] % MAPPINGS * 64);
    size_t each = (heap_in_use() - before) / MAPPINGS;
    print_message("%zu bytes for each mapping\n", each);
    assert_in_range(each, 1, BUDGET);
    map_plan_destroy(&plan);
    map_table_destroy(table);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(stays_within_its_budget)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
