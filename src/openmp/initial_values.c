#include "openmp/initial_values.h"

#include "wire/static_variables.h"

#include <string.h>

Error *initial_values_note(InitialValues *values, const Program *program, const char *name) {
  InitialValue value = {{program->device}};
  TRY(program_find_global(program, name, &value.place.address, &value.size));
  TRY(VECTOR_RESERVE(values, 1));
  bool is_zero = !image_read_symbol(program->image, name).size;
  if (!is_zero && !(value.bytes = malloc(value.size))) return error_out_of_host_memory();
  VECTOR_PUT(values, value);
  return is_zero ? NULL : transfer(place_on_host(value.bytes), value.place, value.size);
}

Error *initial_values_note_statics(InitialValues *values, const Program *program) {
  FOR_EACH (symbol, &program->image->symbols) {
    if (strstr(symbol->name, STATIC_VARIABLE_MARK))
      TRY(initial_values_note(values, program, symbol->name));
  }
  return NULL;
}

// A constant may lie in memory that cannot be written, so only what has changed is.
static Error *restore_bytes(const InitialValue *value) {
  void *present = malloc(value->size);
  if (!present) return error_out_of_host_memory();
  Error *error = transfer(place_on_host(present), value->place, value->size);
  if (!error && memcmp(present, value->bytes, value->size) != 0)
    error = transfer(value->place, place_on_host(value->bytes), value->size);
  free(present);
  return error;
}

Error *initial_values_restore(const InitialValues *values) {
  FOR_EACH (value, values)
    TRY(value->bytes ? restore_bytes(value) : transfer_fill(value->place, 0, value->size, NULL));
  return NULL;
}

void initial_values_free(InitialValues *values) {
  FOR_EACH (value, values) free(value->bytes);
  VECTOR_FREE(values);
}
