// Libraries whose constructors and destructors offload come and go, while other threads do the same
// and run kernels. The first of them is still loading when another thread starts the runtime.
// RUN: %cc -O2 -fPIC -shared -DNAME=first %S/Inputs/counter.c -o %t.first.so
// RUN: %cc -O2 -fPIC -shared -DNAME=second %S/Inputs/counter.c -o %t.second.so
// RUN: %cc -O2 -rdynamic %s -o %t && %run %t %t.first.so %t.second.so
#include "check.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

enum { ROUNDS = 100 };

static atomic_int is_loading, finished;

// Called by each library's constructor, under the dynamic linker's lock.
void note_arrival(void) {
  if (!atomic_exchange(&is_loading, 1)) usleep(200000);
}

static void use_again_and_again(const char *path, const char *name) {
  for (int round = 0; round < ROUNDS; round++) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) abort();
    CHECK_EQUAL(((int (*)(int))dlsym(library, name))(round), 100 + round);
    dlclose(library);
  }
  finished++;
}

static void *use_first(void *path) { return use_again_and_again(path, "first"), NULL; }
static void *use_second(void *path) { return use_again_and_again(path, "second"), NULL; }

int main(int argc, char **argv) {
  pthread_t first, second;
  alarm(50);
  pthread_create(&first, NULL, use_first, argv[1]);
  pthread_create(&second, NULL, use_second, argv[2]);
  while (!is_loading) usleep(1000);
  while (finished < 2 && !verdict()) usleep(100);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  return verdict();
}
