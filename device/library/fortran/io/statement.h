// An input/output statement while its thread gathers the steps: see wire/fortran.h. It lives on the
// heap, from the call that begins it to the one that ends it.
#pragma once

#include "device/library/fortran/descriptor.h"

typedef struct {
  char *steps;
  size_t size, capacity;
  Source source;
  Descriptor *internal_file; // the variable that a WRITE fills, or NULL
  bool is_done;              // the host has seen the last of its steps
  int status;                // the value of IOSTAT=
} Statement;

// `values` may be NULL, and else its bytes are copied. The step is valid until the next is added.
FortranStep *add_step(Statement *statement, StepKind kind, int64_t number, const Descriptor *values)
    SHARED_AS(add_step);
// Has the host carry out the steps so far, and returns whether it met no error. The steps then hold
// their results, if `wants_results`.
bool carry_out(Statement *statement, bool wants_results) SHARED_AS(carry_out);
// The opposite of the copy in add_step.
void take_result(const Descriptor *variable, const FortranStep *step) SHARED_AS(take_result);

// These are in the device runtime, with the mailbox.
int __ferry_fortran_statement(void *steps, size_t size, size_t reply_size);
_Noreturn void __ferry_fortran_stop(int code, unsigned traits, const char *text, size_t length);
