#include "base/range_tree.h"
#include "unit.h"

enum { KEYS = 6000 };

static void check_against(const RangeTree *tree, const bool *present, uintptr_t key) {
  intptr_t before = (intptr_t)key;
  uintptr_t after = key;
  while (before >= 0 && !present[before]) before--;
  while (after < KEYS && !present[after]) after++;
  RangeHit hit = range_tree_at_or_before(tree, key);
  assert_int_equal(hit.found ? (intptr_t)hit.key : -1, before);
  assert_int_equal((uintptr_t)hit.value, before + 1);
  hit = range_tree_at_or_after(tree, key);
  assert_int_equal(hit.found ? hit.key : KEYS, after);
}

// Fills and drains the tree in rising, falling and random order.
static void agrees_with_an_array(void **state) {
  static bool present[KEYS];
  RangeTree tree = {0};
  size_t count = 0;
  unsigned seed = 1;
  for (int phase = 0; phase < 18; phase++) {
    for (uintptr_t step = 0; step < KEYS; step++) {
      uintptr_t orders[] = {step, KEYS - 1 - step, random_below(&seed, KEYS)};
      uintptr_t key = orders[phase % 2 ? phase / 6 : phase / 2 % 3];
      count -= present[key];
      count += present[key] = phase % 2 == 0;
      if (present[key])
        assert_ok(range_tree_put(&tree, key, (void *)(key + 1)));
      else
        range_tree_remove(&tree, key);
      assert_int_equal(tree.count, count);
      check_against(&tree, present, random_below(&seed, KEYS));
    }
  }
  range_tree_destroy(&tree);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_an_array)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
