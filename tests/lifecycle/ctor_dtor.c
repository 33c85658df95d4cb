// Offloads from a constructor, main, an atexit handler and (with -DDTOR) a destructor.
// Right: every phase runs on the device and prints ok; exit 0.
// RUN: %cc -O2 -DDTOR %s -o %t && %run %t
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
static void offload(const char *phase) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  fprintf(stderr, "%s: %s\n", phase, on_host ? "ran on host" : "ok");
  if (on_host) _Exit(1);
}
static void at_exit(void) { offload("atexit"); }
__attribute__((constructor)) static void before(void) { offload("constructor"); }
#ifdef DTOR
__attribute__((destructor)) static void after(void) { offload("destructor"); }
#endif
int main(void) {
  atexit(at_exit);
  offload("main");
}
