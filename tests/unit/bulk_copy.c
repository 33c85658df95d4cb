// Copies that write past the caches, at every alignment.
#include "platform/bulk_copy.h"

#include "unit.h"

static void copies_exactly(void **state) {
  _Alignas(64) uint8_t from[400], to[400], expected[400];
  for (size_t i = 0; i < sizeof from; i++) from[i] = (uint8_t)(i % 251 + 1);
  for (size_t start = 0; start <= 64; start++) {
    for (size_t size = 0; size < 300; size++) {
      memset(to, 0, sizeof to);
      memset(expected, 0, sizeof expected);
      memcpy(expected + start, from + size % 17, size);
      bulk_copy(to + start, from + size % 17, size);
      assert_memory_equal(to, expected, sizeof to);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(copies_exactly)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
