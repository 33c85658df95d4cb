// Neither the host nor a kernel can follow the other's addresses, unless they share the memory.
// RUN: %cc -O2 -gline-tables-only %s -o %t && %run %t
// RUN: %cc -O0 -DUNIFIED %s -o %t.unified && %run %t.unified
#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

#include "check.h"

void *llvm_omp_target_alloc_host(size_t size, int device);
void *llvm_omp_target_alloc_shared(size_t size, int device);
void *llvm_omp_target_lock_mem(void *address, size_t size, int device);
void llvm_omp_target_unlock_mem(void *address, int device);

static int host_global = 1;
#pragma omp begin declare target
int variable[2] = {3, 4};
int *const into_variable = &variable[1];
#pragma omp end declare target

// A number hides the pointer from the mapping rules.
static int use_on_device(int *pointer, int stored) {
  uintptr_t address = (uintptr_t)pointer;
  int value = 0;
#pragma omp target map(from : value)
  value = stored ? (*(int *)address = stored) : *(int *)address;
  return value;
}

static void kernel_reads_stack(void) { CHECK_EQUAL(use_on_device(&(int){5}, 0), 5); }
static void kernel_reads_global(void) { CHECK_EQUAL(use_on_device(&host_global, 0), 1); }
static void kernel_writes_heap(void) { CHECK_EQUAL(use_on_device(malloc(4), 2), 2); }

static void kernel_reads_unlocked(void) {
  static int locked[2] = {6, 7};
  llvm_omp_target_lock_mem(locked, sizeof locked, 0);
  CHECK(omp_target_is_accessible(locked, sizeof locked, 0));
  if (use_on_device(&locked[1], 0) != 7) exit(1);
  llvm_omp_target_unlock_mem(locked, 0);
  CHECK_EQUAL(use_on_device(locked, 0), 6);
}

static void host_writes_allocation(void) {
  volatile int *allocated = omp_target_alloc(sizeof(int), 0);
  *allocated = 8;
  CHECK_EQUAL(use_on_device((int *)allocated, 0), 8);
}

static void host_reads_mapping(void) {
  int data[4] = {0};
#pragma omp target data map(data) use_device_addr(data)
  CHECK_EQUAL(((volatile int *)data)[2], 0);
}

static void host_reads_variable(void) {
  CHECK_EQUAL(*(volatile int *)omp_get_mapped_ptr(variable, 0), 3);
}

static void host_reads_device_heap(void) {
  volatile int *block = NULL;
#pragma omp target map(from : block)
  *(block = malloc(sizeof(int))) = 9;
  CHECK_EQUAL(*block, 9);
}

static void host_address_as_devices(void) {
  int to = 0, from = 1;
  CHECK(omp_target_memcpy(&to, &from, sizeof to, 0, 0, 0, omp_get_initial_device()) != 0);
}

static void both_reach_shared_kinds(void) {
  int *kinds[] = {llvm_omp_target_alloc_host(8, 0), llvm_omp_target_alloc_shared(8, 0)};
  for (int i = 0; i < 2; i++) {
    kinds[i][0] = 10;
    CHECK_EQUAL(use_on_device(kinds[i], 0), 10);
    use_on_device(kinds[i] + 1, 11);
    CHECK_EQUAL(kinds[i][1], 11);
  }
}

// However a variable's address is come by, it is the same.
static void variables_have_one_address(void) {
  uintptr_t named = 0, initial = 0;
#pragma omp target map(from : named, initial)
  {
    named = (uintptr_t)&variable[1];
    initial = (uintptr_t)*(int *const volatile *)&into_variable;
  }
  CHECK(named == initial && named == (uintptr_t)omp_get_mapped_ptr(&variable[1], 0));
  CHECK_EQUAL(use_on_device((int *)named, 0), 4);
}

int main(int argc, char **argv) {
#ifdef UNIFIED
  kernel_reads_stack(), kernel_reads_global(), kernel_writes_heap(), kernel_reads_unlocked();
  host_writes_allocation(), host_reads_device_heap();
  CHECK(omp_target_is_accessible(&argc, sizeof argc, 0));
#else
  CHECK_ABORTS(kernel_reads_stack,
               "team 0, thread 0: |sides.c:26: the kernel read the host address 0x");
  CHECK_ABORTS(kernel_reads_global, "the kernel read the host address");
  CHECK_ABORTS(kernel_writes_heap, "the kernel wrote to the host address");
  CHECK_ABORTS(kernel_reads_unlocked, "the kernel read the host address");
  CHECK_ABORTS(host_writes_allocation, "the host wrote to the device address 0x");
  CHECK_ABORTS(host_reads_mapping, "the host read the device address|'data' on device 0");
  CHECK_ABORTS(host_reads_variable, "the host read the device address|'variable'");
  CHECK_ABORTS(host_reads_device_heap, "the host read the device address");
  CHECK_WARNS(host_address_as_devices, "was given as the device's");
  CHECK(!omp_target_is_accessible(&argc, sizeof argc, 0));
  variables_have_one_address();
#endif
  both_reach_shared_kinds();
  return verdict();
}
