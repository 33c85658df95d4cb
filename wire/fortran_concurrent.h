// What the host's code asks the runtime before a DO CONCURRENT becomes a kernel's launch. Each
// `loop` and `place` is encoded as symbols/source.h reads a variable's. Each `flag` is a byte of
// the caller's that starts as 0, and that only the runtime uses.
#pragma once

#include "wire/fortran_section.h"

// Whether the arrays may have bytes in common. If so it warns once, with the names in `loop`.
int __ferry_fortran_may_collide(const FortranDescriptor *first, const FortranDescriptor *second,
                                const char *loop, char *flag);

// The link gathers in this section what each file knows of the variables that devices' procedures
// use. A note is three terminated strings:
//
//   procedure, callee, ""         a call
//   procedure, variable, place    a use of a variable that the file does not know as declare target
//   "", variable, ""              the variable is declare target
#define FORTRAN_NOTES_SECTION "ferry_fortran_notes"
// The callee of a call through a binding, a pointer or an argument.
#define FORTRAN_ANY_CALLEE "*"
// A procedure that is noted as calling every final subroutine and bound assignment.
#define FORTRAN_SPECIAL_CALLEE "~"

// Ends the program if `callee` comes to use a variable that is not declare target.
void __ferry_fortran_refuse_stale(const char *notes, const char *notes_end, const char *callee,
                                  int device, const char *loop, char *flag);
// What to do about it. It takes the variable's name twice.
#define FORTRAN_STALE_REMEDY                                                                       \
  "pass it as an argument. Or add `!$omp declare target(%s)` to its declaration, and `!$omp "      \
  "target update to(%s)` where it is set"
