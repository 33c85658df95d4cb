// The calls to the host of device/library/fortran/io.
#include "device/libc/mail.h"

int __ferry_fortran_statement(void *steps, size_t size, size_t reply_size) {
  return (int)mail_call(&(Mail){MAIL_FORTRAN, {reply_size}, {{steps, size}}, .reply = steps});
}

// A guard that never fires should cost its kernel no registers.
__attribute__((noinline, cold)) _Noreturn void
__ferry_fortran_stop(int code, unsigned traits, const char *text, size_t length) {
  mail_call(&(Mail){MAIL_FORTRAN_STOP, {(uint64_t)code, traits}, {{text, length}}});
  gpu_trap();
}
