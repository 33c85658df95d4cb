// Global objects are constructed on the device in order, before any kernel, and destroyed in
// reverse.
// RUN: %cxx -O2 %s -o %t && %run %t
#include "check.h"

#pragma omp begin declare target
static int constructed;

struct Numbered {
  int number, is_on_host;
  Numbered() noexcept : number(++constructed), is_on_host(omp_is_initial_device()) {}
  ~Numbered() {
    if (!is_on_host) printf("destroyed %d\n", number);
  }
};

Numbered first, second;
#pragma omp end declare target

int main(int argc, char **) {
  int numbers = 0;
#pragma omp target map(from : numbers)
  numbers = 100 * first.is_on_host + 10 * first.number + second.number;
  CHECK_EQUAL(numbers, 12);
  char output[256];
  if (argc == 1) {
    CHECK_EQUAL(run_case("alone", output, sizeof output), 0);
    CHECK(strcmp(output, "destroyed 2\ndestroyed 1\n") == 0);
  }
  return verdict();
}
