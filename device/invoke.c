#include "device/invoke.h"

#include "device/fault.h"

void invoke_with_many(void (*region)(void), Context context, void **arguments, size_t count) {
  int32_t bound_thread = 0;
  // clang-format off
  switch (count) {
  CALL_CASES(3) CALL_CASES(4) CALL_CASES(5) CALL_CASES(6) CALL_CASES(7) CALL_CASES(8) CALL_CASES(9)
  CALL_CASES(10) CALL_CASES(11) CALL_CASES(12) CALL_CASES(13) CALL_CASES(14) CALL_CASES(15)
  CALL_CASE(16, 0)
  default: fail("a parallel region captures more than 128 variables", "gather them in a struct");
  }
  // clang-format on
}
