// Places in the user's source. Compilers write them as strings of fields between semicolons, which
// travel through the runtime untouched and are read only when a message needs them.
#pragma once

#include "base/text.h"

typedef struct {
  Text file; // empty if unknown
  Text name; // the function of a construct, or the expression of a variable; empty if unknown
  unsigned line, column;
  bool is_fortran; // set only for a variable
} SourcePlace;

// A construct's ";file;function;line;column;;". NULL and damaged strings give an unknown place.
SourcePlace source_of_construct(const char *encoded);
// A list item's ";expression;file;line;column;;", or flang's ";file;expression;line;column;;".
// A declare-target variable has only its symbol.
SourcePlace source_of_variable(const char *encoded);
// The function and line that a kernel's symbol holds: "__omp_offloading_ID_ID_main_l12".
SourcePlace source_of_kernel(const char *symbol);
// That function's name, demangled and whole, for the caller to free. NULL if there is no memory.
char *source_function_of_kernel(const char *symbol);

// A mapping can outlive the library whose strings it points at. This gives NULL for those.
const char *source_if_loaded(const char *encoded);

bool source_is_fortran_file(const char *name);

// " at file:line", or nothing if the place is unknown.
Text source_at(const char *encoded_construct);
// "'a[0:n]'", or "the data at 0x..." if the name is unknown.
Text source_variable_name(const char *encoded_variable, uintptr_t address);
// "the kernel in main at file:line", as far as the two strings tell.
Text source_kernel_name(const char *symbol, const char *encoded_construct);
