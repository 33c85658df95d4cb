// What a program's variables held when it was loaded, for cudaDeviceReset. The image would not do,
// since a driver puts addresses into them.
#pragma once

#include "runtime/program/program.h"
#include "runtime/stream/transfer.h"

typedef struct {
  Place place;
  size_t size;
  void *bytes; // NULL if all are zero, so none takes more room than it does in its image
} InitialValue;

typedef VECTOR(InitialValue) InitialValues;

// None of the program's code has run.
MUST_USE Error *initial_values_note(InitialValues *values, const Program *program,
                                    const char *name);
// The same for all those of wire/static_variables.h.
MUST_USE Error *initial_values_note_statics(InitialValues *values, const Program *program);
MUST_USE Error *initial_values_restore(const InitialValues *values);
void initial_values_free(InitialValues *values);
