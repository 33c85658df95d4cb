// A declare-target variable has a copy on each device, which no construct removes.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

#pragma omp declare target
int counter = 40;
int table[4] = {1, 2, 3, 4};
#pragma omp end declare target

int linked[4];
#pragma omp declare target link(linked)

int main(void) {
  for (int device = 0; device < omp_get_num_devices(); device++) {
    int seen = 0, number = -1;
    table[1] = 10 * device;
#pragma omp target update to(table[1 : 1]) device(device)
#pragma omp target exit data map(delete : counter) device(device)
#pragma omp target map(from : seen, number) device(device)
    {
      seen = ++counter + table[0] + table[1];
      number = omp_get_device_num();
    }
    CHECK_EQUAL(seen, 42 + 10 * device);
    CHECK_EQUAL(number, device);
  }
  CHECK_EQUAL(counter, 40);
#pragma omp target update from(counter)
  CHECK_EQUAL(counter, 41);

  CHECK(!is_present(linked));
  linked[2] = 2;
#pragma omp target map(tofrom : linked)
  linked[2] *= 21;
  CHECK_EQUAL(linked[2], 42);
  return verdict();
}
