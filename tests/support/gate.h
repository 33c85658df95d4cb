// Holds a kernel or a copy up at a known point, so that a test can act while it is under way.
#pragma once

#include "check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>

void *llvm_omp_target_alloc_host(size_t size, int device);

typedef struct {
  volatile int is_reached, is_open;
} Gate;

// In page-locked memory, which a kernel can reach.
static inline Gate *new_gate(void) {
  return memset(llvm_omp_target_alloc_host(sizeof(Gate), 0), 0, sizeof(Gate));
}

#pragma omp begin declare target
static inline void pass(Gate *gate) {
  gate->is_reached = 1;
  while (!gate->is_open) {
  }
}
#pragma omp end declare target

static inline void await(const volatile int *flag) {
  while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE)) usleep(100);
}

static inline void open_gate(Gate *gate) { __atomic_store_n(&gate->is_open, 1, __ATOMIC_RELEASE); }

static Gate page_gate;
static char *gated_page;

static inline void stop_at_page(int number, siginfo_t *info, void *context) {
  if ((size_t)((char *)info->si_addr - gated_page) >= (size_t)getpagesize()) abort();
  __atomic_store_n(&page_gate.is_reached, 1, __ATOMIC_RELEASE);
  await(&page_gate.is_open);
  mprotect(gated_page, getpagesize(), PROT_READ | PROT_WRITE);
}

// Whoever touches the page at `address` waits at the gate. There is one such page at a time.
static inline Gate *gate_page(void *address) {
  page_gate = (Gate){0};
  gated_page = (char *)((uintptr_t)address & -(uintptr_t)getpagesize());
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = stop_at_page, .sa_flags = SA_SIGINFO},
            NULL);
  mprotect(gated_page, getpagesize(), PROT_NONE);
  return &page_gate;
}

// A function on a thread of its own.
typedef struct {
  void (*body)(void);
  pthread_t thread;
  volatile int has_begun, has_ended;
} Actor;

static inline void *act(void *argument) {
  Actor *actor = argument;
  __atomic_store_n(&actor->has_begun, 1, __ATOMIC_RELEASE);
  actor->body();
  __atomic_store_n(&actor->has_ended, 1, __ATOMIC_RELEASE);
  return NULL;
}

static inline Actor *start(void (*body)(void)) {
  Actor *actor = calloc(1, sizeof *actor);
  actor->body = body;
  pthread_create(&actor->thread, NULL, act, actor);
  await(&actor->has_begun);
  return actor;
}

// A busy machine can only make this true where it should not be, so no right program fails by it.
static inline bool is_held_up(const Actor *actor) {
  usleep(50000);
  return !__atomic_load_n(&actor->has_ended, __ATOMIC_ACQUIRE);
}

static inline void join(Actor *actor) {
  pthread_join(actor->thread, NULL);
  free(actor);
}
