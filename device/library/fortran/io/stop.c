// STOP and ERROR STOP, which the host's library reports, and the other ways to end.
#include "device/library/fortran/io/statement.h"

static unsigned traits_of(bool is_error, bool is_quiet) {
  return is_error * IS_ERROR_STOP | is_quiet * IS_QUIET_STOP;
}

_Noreturn void ENTRY(StopStatement)(int code, bool is_error, bool is_quiet) {
  __ferry_fortran_stop(code, traits_of(is_error, is_quiet), NULL, 0);
}

_Noreturn void ENTRY(StopStatementText)(const char *text, size_t length, bool is_error,
                                        bool is_quiet) {
  __ferry_fortran_stop(is_error, traits_of(is_error, is_quiet) | STOP_HAS_TEXT, text, length);
}

_Noreturn void ENTRY(Abort)(void) { fail_at(NO_SOURCE, "it called ABORT", NULL); }

// The compiled code's own checks.
_Noreturn void ENTRY(ReportFatalUserError)(const char *message, SOURCE_PARAMETERS) {
  __ferry_fail("it broke a rule of Fortran", message, file, (uint32_t)line, NULL);
}
