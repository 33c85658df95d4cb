#include "platform/fork.h"

#include "platform/lock.h"

#include <stdlib.h>

typedef void Handler(void);

typedef struct {
  Handler *prepare, *parent, *child;
} Handlers;

enum { MOST_RESETS = 16 }; // one for each module that asks

static _Atomic(Handler *) resets[MOST_RESETS];
static _Atomic(const Handlers *) libomp;
static const Handlers *prepared; // `libomp` as this fork found it; the frozen locks guard it
static _Thread_local bool is_exempt;

void fork_exempt(bool exempts) { is_exempt = exempts; }

// libomp registers once, and not again in a child.
int fork_adopt_libomp(Handler *prepare, Handler *parent, Handler *child, void *library) {
  static Handlers handlers;
  if (libomp) return pthread_atfork(prepare, parent, child);
  handlers = (Handlers){prepare, parent, child};
  libomp = &handlers;
  return 0;
}

void fork_reset_in_child(Handler *reset) {
  for (size_t i = 0; i < MOST_RESETS; i++) {
    Handler *present = NULL;
    if (atomic_compare_exchange_strong(&resets[i], &present, reset) || present == reset) return;
  }
  abort();
}

static void run(Handler *handler) {
  if (handler) handler();
}

static void prepare_libomp(void) {
  static const Handlers none;
  prepared = libomp ? libomp : &none;
  run(prepared->prepare);
}

static void begin_fork(void) {
  if (!is_exempt) locks_freeze(prepare_libomp);
}

static void end_in_parent(void) {
  if (is_exempt) return;
  run(prepared->parent);
  locks_thaw(false);
}

static void end_in_child(void) {
  if (is_exempt) return;
  locks_thaw(true);
  run(prepared->child);
  for (size_t i = 0; i < MOST_RESETS; i++) run(resets[i]);
}

void fork_guard(void) { pthread_atfork(begin_fork, end_in_parent, end_in_child); }
