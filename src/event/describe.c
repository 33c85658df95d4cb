#include "event/describe.h"

const char *describe_construct(ConstructKind kind) {
  static const char *const names[] = {
      [CONSTRUCT_TARGET] = "target",
      [CONSTRUCT_ENTER_DATA] = "target enter data",
      [CONSTRUCT_EXIT_DATA] = "target exit data",
      [CONSTRUCT_UPDATE] = "target update",
  };
  return names[kind];
}

Text describe_duration(uint64_t nanoseconds) {
  static const char *const units[] = {"ns", "us", "ms", "s"};
  double amount = (double)nanoseconds;
  size_t unit = 0;
  for (; amount >= 999.5 && unit + 1 < COUNT_OF(units); unit++) amount /= 1000;
  int decimals = !unit || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
  return text_format("%.*f %s", decimals, amount, units[unit]);
}
