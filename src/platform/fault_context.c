#include "platform/fault_context.h"

#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

static const char *verb_of(bool is_write) { return is_write ? "wrote to" : "read"; }

#if defined(__x86_64__)
static const char *verb_in(const mcontext_t *machine) {
  enum { PAGE_FAULT = 14, WRITE_BIT = 1 << 1 };
  if (machine->gregs[REG_TRAPNO] != PAGE_FAULT) return "touched";
  return verb_of(machine->gregs[REG_ERR] & WRITE_BIT);
}
#elif defined(__aarch64__)
// Records of several kinds follow the registers. One has the exception's syndrome.
static const char *verb_in(const mcontext_t *machine) {
  enum { WRITE_BIT = 1 << 6 };
  const struct _aarch64_ctx *record = (const void *)machine->__reserved;
  while (record->magic && record->magic != ESR_MAGIC)
    record = (const void *)((const char *)record + record->size);
  if (!record->magic) return "touched";
  return verb_of(((const struct esr_context *)record)->esr & WRITE_BIT);
}
#elif defined(__powerpc64__)
static const char *verb_in(const mcontext_t *machine) {
  enum { TRAP = 40, STATUS = 42, DATA_STORAGE = 0x300, WRITE_BIT = 1 << 25 };
  if ((machine->gp_regs[TRAP] & ~0xfUL) != DATA_STORAGE) return "touched";
  return verb_of(machine->gp_regs[STATUS] & WRITE_BIT);
}
#else
static const char *verb_in(const mcontext_t *machine) { return "touched"; }
#endif

const char *fault_context_verb(const void *context) {
  return verb_in(&((const ucontext_t *)context)->uc_mcontext);
}

bool fault_context_is_mapped(uintptr_t address) {
  return msync((void *)(address & -(uintptr_t)getpagesize()), 1, MS_ASYNC) == 0;
}
