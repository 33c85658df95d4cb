// A fork that has to wait for the driver to start gives a child that knows it cannot use the GPU.
// RUN: %cc -O1 -D_GNU_SOURCE %s -o %t && %with-cuda-double timeout 20 %t 2>&1 | FileCheck %s
// CHECK: cannot be used after fork
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int is_starting;

// The double's cuInit asks for this variable.
char *getenv(const char *name) {
  if (strcmp(name, "CUDA_DOUBLE_DEBUGGER") == 0) {
    is_starting = 1;
    usleep(100000);
  }
  return secure_getenv(name);
}

static void *offload(void *unused) {
#pragma omp target
  {
  }
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, offload, NULL);
  while (!is_starting) usleep(100);
  if (fork() == 0) _exit(offload(NULL) != NULL);
  wait(NULL);
  return pthread_join(thread, NULL);
}
