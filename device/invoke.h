// Calls an outlined region, which has a parameter for each variable that it captures. A GPU cannot
// build a call at run time, so there is one for each count. All but one fold away.
#pragma once

#include "device/context.h"

// EIGHTS_e(X) ONES_n(X, e) is X(0) X(1) ... X(8 * e + n - 1).
#define ONES_0(X, e)
#define ONES_1(X, e) X(8 * (e))
#define ONES_2(X, e) ONES_1(X, e) X(8 * (e) + 1)
#define ONES_3(X, e) ONES_2(X, e) X(8 * (e) + 2)
#define ONES_4(X, e) ONES_3(X, e) X(8 * (e) + 3)
#define ONES_5(X, e) ONES_4(X, e) X(8 * (e) + 4)
#define ONES_6(X, e) ONES_5(X, e) X(8 * (e) + 5)
#define ONES_7(X, e) ONES_6(X, e) X(8 * (e) + 6)
#define ONES_8(X, e) ONES_7(X, e) X(8 * (e) + 7)

#define EIGHTS_0(X)
#define EIGHTS_1(X) ONES_8(X, 0)
#define EIGHTS_2(X) EIGHTS_1(X) ONES_8(X, 1)
#define EIGHTS_3(X) EIGHTS_2(X) ONES_8(X, 2)
#define EIGHTS_4(X) EIGHTS_3(X) ONES_8(X, 3)
#define EIGHTS_5(X) EIGHTS_4(X) ONES_8(X, 4)
#define EIGHTS_6(X) EIGHTS_5(X) ONES_8(X, 5)
#define EIGHTS_7(X) EIGHTS_6(X) ONES_8(X, 6)
#define EIGHTS_8(X) EIGHTS_7(X) ONES_8(X, 7)
#define EIGHTS_9(X) EIGHTS_8(X) ONES_8(X, 8)
#define EIGHTS_10(X) EIGHTS_9(X) ONES_8(X, 9)
#define EIGHTS_11(X) EIGHTS_10(X) ONES_8(X, 10)
#define EIGHTS_12(X) EIGHTS_11(X) ONES_8(X, 11)
#define EIGHTS_13(X) EIGHTS_12(X) ONES_8(X, 12)
#define EIGHTS_14(X) EIGHTS_13(X) ONES_8(X, 13)
#define EIGHTS_15(X) EIGHTS_14(X) ONES_8(X, 14)
#define EIGHTS_16(X) EIGHTS_15(X) ONES_8(X, 15)

#define PARAMETER(index) , void *
#define ARGUMENT(index) , arguments[index]

#define CALL_CASE(eights, ones)                                                                    \
  case 8 * (eights) + (ones):                                                                      \
    ((void (*)(Context *, int32_t *EIGHTS_##eights(PARAMETER) ONES_##ones(PARAMETER, eights)))     \
         region)(&context, &bound_thread EIGHTS_##eights(ARGUMENT) ONES_##ones(ARGUMENT, eights)); \
    return;

// clang-format off
#define CALL_CASES(eights)                                                                         \
  CALL_CASE(eights, 0) CALL_CASE(eights, 1) CALL_CASE(eights, 2) CALL_CASE(eights, 3)              \
  CALL_CASE(eights, 4) CALL_CASE(eights, 5) CALL_CASE(eights, 6) CALL_CASE(eights, 7)
// clang-format on

// Not forced inline. Where its count is not known, as without LTO, its arguments would take more
// stack than a thread has by default, in every region.
void invoke_with_many(void (*region)(void), Context context, void **arguments, size_t count);

static inline INLINE void invoke(void (*region)(void), Context context, void **arguments,
                                 size_t count) {
  int32_t bound_thread = 0;
  switch (count) {
    CALL_CASES(0)
    CALL_CASES(1)
    CALL_CASES(2)
  default: invoke_with_many(region, context, arguments, count);
  }
}
