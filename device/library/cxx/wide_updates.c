// Atomic updates of 128-bit integers, on the device runtime's compare and exchange.
#include "device/library/library.h"

void __ferry_atomic_load(size_t size, void *object, void *old, int order);
bool __ferry_atomic_compare_exchange(size_t size, void *object, void *expected, const void *desired,
                                     int order, int failure_order, void *spare);

#define UPDATE(name, value)                                                                        \
  Uint128 __ferry_atomic_##name(Uint128 *object, Uint128 operand, int order) {                     \
    Uint128 old, desired, spare;                                                                   \
    __ferry_atomic_load(sizeof old, object, &old, __ATOMIC_RELAXED);                               \
    do desired = (value);                                                                          \
    while (!__ferry_atomic_compare_exchange(sizeof old, object, &old, &desired, order,             \
                                            __ATOMIC_RELAXED, &spare));                            \
    return old;                                                                                    \
  }

UPDATE(add, old + operand)
UPDATE(sub, old - operand)
UPDATE(and, (old & operand))
UPDATE(nand, ~(old &operand))
UPDATE(or, old | operand)
UPDATE(xor, old ^ operand)
UPDATE(max, (__int128)old > (__int128)operand ? old : operand)
UPDATE(min, (__int128)old < (__int128)operand ? old : operand)
UPDATE(umax, old > operand ? old : operand)
UPDATE(umin, old < operand ? old : operand)
