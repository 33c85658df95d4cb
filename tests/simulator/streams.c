// Kernels on different streams run at once, and one's fault is the whole device's.
// RUN: %cc -O1 %s -o %t && %run %t && env FERRY_SIM_SEED=3 %run %t
#include "gate.h"

enum { KERNELS = 12 };
static Gate *gates[KERNELS + 1];

// Each waits for the one that is launched after it.
static void kernels_wait_for_each_other(void) {
  for (int i = 0; i <= KERNELS; i++) gates[i] = new_gate();
  open_gate(gates[KERNELS]);
  for (int i = 0; i < KERNELS; i++) {
    Gate *own = gates[i], *next = gates[i + 1];
#pragma omp target nowait is_device_ptr(own, next)
    pass(next), own->is_open = 1;
  }
#pragma omp taskwait
  CHECK(gates[0]->is_open);
}

static void wait_at_first_gate(void) {
  Gate *own = gates[0];
#pragma omp target is_device_ptr(own)
  pass(own);
}

static Actor *start_waiting_kernel(void) {
  gates[0] = new_gate();
  Actor *actor = start(wait_at_first_gate);
  await(&gates[0]->is_reached);
  return actor;
}

static void a_child_works_beside_a_running_kernel(void) {
  Actor *actor = start_waiting_kernel();
  int status = -1;
  if (fork() == 0) _exit(verdict());
  wait(&status);
  CHECK_EQUAL(status, 0);
  open_gate(gates[0]);
  join(actor);
}

// No thread polls the task, so it is the waiting kernel's construct that reports.
static void a_fault_stops_other_kernels(void) {
  start_waiting_kernel();
  Gate *own = new_gate();
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 0) {
#pragma omp target nowait is_device_ptr(own)
      pass(own), __builtin_trap();
#pragma omp taskyield
      open_gate(own);
    }
    for (;;) pause();
  }
}

int main(int argc, char **argv) {
  if (argc == 1) {
    kernels_wait_for_each_other();
    a_child_works_beside_a_running_kernel();
  }
  setenv("LIBOMP_USE_HIDDEN_HELPER_TASK", "0", 1);
  CHECK_ABORTS(a_fault_stops_other_kernels,
               "the kernel in wait_at_first_gate|the kernel in a_fault_stops_other_kernels|has "
               "failed: team 0, thread 0: it trapped");
  return verdict();
}
