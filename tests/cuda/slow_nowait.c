// taskwait waits for a slow nowait construct, also where libomp runs it as an ordinary task.
// RUN: %cc -O2 %s -o %t
// RUN: %with-cuda-double CUDA_DOUBLE_QUERY_TIME=1000 %t
// RUN: %with-cuda-double CUDA_DOUBLE_QUERY_TIME=1000 LIBOMP_USE_HIDDEN_HELPER_TASK=0 %t
#include "check.h"

#include <pthread.h>

static int value = 7;

static void check_download(void) {
  value = 0;
#pragma omp target update from(value) nowait
#pragma omp taskwait
  CHECK_EQUAL(value, 7);
}

static void *use_the_device(void *unused) { return CHECK(is_present(&value)), NULL; }

int main(void) {
#pragma omp target enter data map(to : value)
  // After a detached task, even serial code has a task team.
  omp_event_handle_t event;
#pragma omp task detach(event)
  omp_fulfill_event(event);
  check_download();

  pthread_t thread;
  pthread_create(&thread, NULL, use_the_device, NULL);
  pthread_join(thread, NULL);
  check_download();
  for (int threads = 1; threads <= 2; threads++) {
#pragma omp parallel num_threads(threads)
#pragma omp single
    check_download();
  }
  return failed_checks != 0;
}
