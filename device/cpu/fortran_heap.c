// What the assignment in device/library/fortran needs of a GPU's runtime, for the CPU device.
#include "device/library/fortran/fortran.h"

enum { STANDARD_ERROR = 2 };

int dprintf(int file, const char *format, ...);
_Noreturn void abort(void);
void *malloc(size_t size);
void free(void *memory);

_Noreturn void __ferry_fail(const char *cause, const char *detail, const char *file, uint32_t line,
                            const char *remedy) {
  dprintf(STANDARD_ERROR, "ferry: error: %s:%u: a kernel has failed: %s%s%s%s%s.\n",
          file ? file : "unknown", line, cause, detail ? ": " : "", detail ? detail : "",
          remedy ? "; " : "", remedy ? remedy : "");
  abort();
}

// flang's code and library use malloc and free too.
void *__ferry_heap_borrow(size_t size) {
  void *memory = malloc(size);
  if (!memory) fail_at(NO_SOURCE, "there is no memory for an assignment", NULL);
  return memory;
}

void __ferry_heap_return(void *memory) { free(memory); }
