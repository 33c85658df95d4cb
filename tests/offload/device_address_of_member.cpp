// The end of a data region must not take a device address that its start returned for a pointer's.
// RUN: %cxx -O2 %s -o %t && %run %t
#include "check.h"

#include <sys/mman.h>

static int storage;
static double *global_cells;

struct Counter {
  long tag = 0x4000000000000000; // no address
  int &value = storage;
  int spare = 0;
  void lend() {
#pragma omp target data map(spare, value) use_device_addr(value)
    {
    }
  }
};

struct Field {
  double *cells;
  void *device_address() {
    void *seen;
#pragma omp target data use_device_ptr(cells)
    seen = cells;
    return seen;
  }
};

// The page is as closed to the host as a GPU's memory.
static void pointer_member(void) {
  double cells[32];
  Field field = {cells};
  void *page = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(!omp_target_associate_ptr(cells, page, sizeof cells, 0, omp_get_default_device()));
  CHECK(field.device_address() == page);
  CHECK(!omp_target_disassociate_ptr(cells, omp_get_default_device()));
}

static void global_pointer(void) {
  double cells[4] = {};
  global_cells = cells;
#pragma omp target data map(global_cells[0 : 4]) use_device_ptr(global_cells)
  CHECK(global_cells == omp_get_mapped_ptr(cells, omp_get_default_device()));
  CHECK(!is_present(cells) && !is_present(&global_cells));
}

int main() {
  Counter().lend();
  CHECK(!is_present(&storage));
  pointer_member();
  global_pointer();
  return verdict();
}
