// Calls a function whose number of parameters is known only at run time, through libffi.
#pragma once

#include "base/error.h"

// Opens libffi. Call it once, before call_with_words.
MUST_USE Error *call_prepare(void);
// Each of `arguments` is the address of a 64-bit word.
MUST_USE Error *call_with_words(void (*function)(void), void **arguments, size_t count);
// The words lie side by side, with any alignment. The last may be cut short.
MUST_USE Error *call_with_packed_words(void (*function)(void), const void *words, size_t size);
