#include "backend/cpu/call.h"

#include "platform/library.h"

#include <ffi.h>
#include <string.h>

enum { MOST_ARGUMENTS = 4096 }; // they travel on the stack

static struct {
  __typeof__(ffi_prep_cif) *prepare;
  __typeof__(ffi_call) *call;
  ffi_type *nothing, *word;
} ffi;

Error *call_prepare(void) {
  const LibrarySymbol symbols[] = {
      {.name = "ffi_prep_cif", .slot = (void *)&ffi.prepare},
      {.name = "ffi_call", .slot = (void *)&ffi.call},
      {.name = "ffi_type_void", .slot = (void *)&ffi.nothing},
      {.name = "ffi_type_uint64", .slot = (void *)&ffi.word},
  };
  return error_advise(library_open(FERRY_FFI_SONAME, symbols, COUNT_OF(symbols), NULL),
                      "install libffi, which the CPU device needs");
}

static Error *check_count(size_t count) {
  if (count <= MOST_ARGUMENTS) return NULL;
  return error_advise(
      error_new(ERROR_INVALID, "it has %zu arguments, and the limit is %d", count, MOST_ARGUMENTS),
      "gather its variables in a struct");
}

Error *call_with_words(void (*function)(void), void **arguments, size_t count) {
  TRY(check_count(count));
  ffi_type *types[count + 1];
  for (size_t i = 0; i < count; i++) types[i] = ffi.word;
  ffi_cif signature;
  if (ffi.prepare(&signature, FFI_DEFAULT_ABI, (unsigned)count, ffi.nothing, types) != FFI_OK)
    return error_new(ERROR_INVALID, "libffi cannot call a function of %zu arguments", count);
  ffi.call(&signature, function, NULL, arguments);
  return NULL;
}

Error *call_with_packed_words(void (*function)(void), const void *words, size_t size) {
  size_t count = divide_up(size, sizeof(uint64_t));
  TRY(check_count(count));
  uint64_t values[count + 1];
  void *arguments[count + 1];
  memset(values, 0, sizeof values);
  memcpy(values, words, size);
  for (size_t i = 0; i < count; i++) arguments[i] = &values[i];
  return call_with_words(function, arguments, count);
}
