// A kernel's Fortran statements, carried out by the program's own Fortran library: see
// wire/fortran.h. That library has its own locks, and reports errors as it does for the host's
// code.
#pragma once

#include "base/error.h"
#include "wire/fortran.h"

typedef struct FortranLibrary {
  void (*functions[FORTRAN_FUNCTION_COUNT])(void);
} FortranLibrary;

// `steps` is aligned as malloc's memory is, and gets the results. `status` is that of IOSTAT=.
MUST_USE Error *mail_fortran_statement(const FortranLibrary *library, char *steps, size_t size,
                                       int64_t *status);
_Noreturn void mail_fortran_stop(const FortranLibrary *library, int code, unsigned traits,
                                 const char *text, size_t length);
