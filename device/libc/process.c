// Ending the process, and calling its functions.
#include "device/libc/mail.h"

static _Noreturn void end_process(int status, bool skips_handlers) {
  mail_call(&(Mail){MAIL_EXIT, {(uint64_t)status, skips_handlers}});
  gpu_trap();
}

OVERRIDABLE _Noreturn void exit(int status) { end_process(status, false); }
OVERRIDABLE _Noreturn void _Exit(int status) { end_process(status, true); }
OVERRIDABLE _Noreturn void quick_exit(int status) { end_process(status, true); }

// See include/ferry_host_call.h.
long ferry_host_call(long (*function)(void *), void *data, size_t size) {
  return mail_call(&(Mail){MAIL_CALL, {(uintptr_t)function, size}, {{data, size}}, .reply = data});
}

// LLVM's two names for the same, but that nothing is copied back.
OVERRIDABLE uint64_t rpc_host_call(void *function, void *data, size_t size) {
  return (uint64_t)mail_call(&(Mail){MAIL_CALL, {(uintptr_t)function}, {{data, size}}});
}

uint64_t __llvm_omp_host_call(void *function, void *data, size_t size) {
  return rpc_host_call(function, data, size);
}
