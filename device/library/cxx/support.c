// The variables of libstdc++ and glibc that inline code names, and the destructors of static
// locals.
#include "device/library/library.h"

void *malloc(size_t size);
void free(void *memory);

OVERRIDABLE const char _ZSt7nothrow = 0;
OVERRIDABLE char __libc_single_threaded; // so std::shared_ptr counts with atomics
OVERRIDABLE char __dso_handle;

typedef struct Handler {
  struct Handler *earlier;
  void (*destroy)(void *);
  void *object;
} Handler;

Handler *__ferry_exit_handlers;

OVERRIDABLE int __cxa_atexit(void (*destroy)(void *), void *object, void *image) {
  Handler *handler = malloc(sizeof *handler);
  if (!handler) return -1;
  *handler = (Handler){__atomic_exchange_n(&__ferry_exit_handlers, handler, __ATOMIC_RELAXED),
                       destroy, object};
  return 0;
}

// One of the image's destructors, so no other thread runs.
void __ferry_run_exit_handlers(void) {
  for (Handler *handler; (handler = __ferry_exit_handlers); free(handler)) {
    __ferry_exit_handlers = handler->earlier;
    handler->destroy(handler->object);
  }
}
