#include "base/late_exit.h"

#include "base/library.h"
#include "base/lock.h"
#include "base/vector.h"

// The C library's, from the Itanium C++ ABI. atexit is a call of the first.
void __cxa_finalize(void *library);

typedef struct {
  void (*function)(void *);
  void *argument;
  void *library; // its __dso_handle; NULL once the handler has run
} Handler;

static pthread_mutex_t lock = LOCK_INITIALIZER;
static VECTOR(Handler) handlers;

// Only the thread that exits uses these.
static bool has_finished;
static void *waiting_library; // which the loader finalized before Ferry

static int hold_back(void (*function)(void *), void *argument, void *library) {
  HOLD(&lock);
  return VECTOR_PUSH(&handlers, (Handler){function, argument, library}) ? -1 : 0;
}

static bool take_newest(void *library, Handler *taken) {
  HOLD(&lock);
  for (size_t i = handlers.count; i-- > 0;) {
    if (!library || handlers.items[i].library != library) continue;
    *taken = handlers.items[i];
    handlers.items[i].library = NULL;
    return true;
  }
  return false;
}

static void run_handlers(void *library) {
  for (Handler handler; take_newest(library, &handler);) handler.function(handler.argument);
  __cxa_finalize(library);
}

static void finalize(void *library) {
  if (has_finished || !library)
    run_handlers(library);
  else
    waiting_library = library;
}

// With the lowest priority, this is the last of Ferry's destructors.
__attribute__((destructor(101))) static void finish(void) {
  has_finished = true;
  if (waiting_library) run_handlers(waiting_library);
}

Error *late_exit_arrange(void *library) {
  TRY(library_redirect(library, "__cxa_finalize", (void (*)(void))finalize));
  return library_redirect(library, "__cxa_atexit", (void (*)(void))hold_back);
}
