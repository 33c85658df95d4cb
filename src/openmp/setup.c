#include "openmp/setup.h"

#include "openmp/cpu/host_imports.h"
#include "openmp/host_addresses.h"
#include "openmp/libomp/libomp.h"
#include "runtime/host_call/mailbox.h"
#include "runtime/memory/pool.h"
#include "runtime/program/environment.h"
#include "runtime/stream/transfer.h"
#include "wire/environment.h"

static Error *bind_variable(Target *target, const Program *program, const OffloadSymbol *symbol,
                            Setup *setup) {
  uintptr_t host = (uintptr_t)symbol->address, device, known;
  if (symbol->is_optional && !image_find_symbol(program->image, symbol->name)) return NULL;
  // Under unified shared memory device code reaches each variable through a pointer.
  if ((registry_requirements() & REQUIRES_UNIFIED_MEMORY) &&
      text_ends_with(symbol->name, REFERENCE_POINTER_SUFFIX))
    TRY(program_write_global(program, symbol->name, symbol->address, symbol->size));

  // An inline variable is one object in the host, whichever libraries list it.
  TRY(map_translate(target->table, host, &known));
  if (known) return NULL;
  TRY(program_find_global(program, symbol->name, &device, NULL));
  TRY(VECTOR_RESERVE(&setup->bound_variables, 1));
  TRY(map_bind_storage(target->table, BINDING_GLOBAL, host, symbol->size, device, symbol->name));
  VECTOR_PUT(&setup->bound_variables, host);
  return symbol->is_optional ? initial_values_note(&setup->initial_values, program, symbol->name)
                             : NULL;
}

// A pointer to the function that a target construct uses then finds the device's, as one to data
// does.
static Error *bind_function(Target *target, const Program *program, const OffloadSymbol *symbol,
                            Setup *setup) {
  uintptr_t host = (uintptr_t)symbol->address, device = 0;
  TRY(map_translate(target->table, host, &device));
  if (device) return NULL;
  TRY(program_read_global(program, symbol->name, &device, sizeof device));
  TRY(VECTOR_RESERVE(&setup->bound_variables, 1));
  TRY(map_bind_storage(target->table, BINDING_GLOBAL, host, 1, device, symbol->name));
  VECTOR_PUT(&setup->bound_variables, host);
  return NULL;
}

typedef VECTOR(IndirectCall) IndirectCalls;

static int by_host_address(const void *left, const void *right) {
  const IndirectCall *a = left, *b = right;
  return (a->host > b->host) - (a->host < b->host);
}

static Error *upload_indirect_calls(const Binary *binary, const Program *program,
                                    IndirectCalls *calls, Setup *setup) {
  FOR_EACH (symbol, &binary->symbols) {
    if (symbol->kind != SYMBOL_INDIRECT) continue;
    IndirectCall call = {(uintptr_t)symbol->address, 0};
    TRY(program_read_global(program, symbol->name, &call.device, sizeof call.device));
    TRY(VECTOR_PUSH(calls, call));
  }
  if (!calls->count) return NULL;
  size_t size = calls->count * sizeof *calls->items;
  qsort(calls->items, calls->count, sizeof *calls->items, by_host_address);
  TRY(pool_allocate(program->device->pool, size, &setup->indirect_calls));
  return transfer((Place){program->device, setup->indirect_calls}, place_on_host(calls->items),
                  size);
}

static Error *write_environment(const Binary *binary, const Program *program, Setup *setup) {
  IndirectCalls calls = {0};
  bool reads_calls = image_find_symbol(program->image, DEVICE_ENVIRONMENT_SYMBOL);
  Error *error = reads_calls ? upload_indirect_calls(binary, program, &calls, setup) : NULL;
  const Surroundings surroundings = {(uint32_t)target_count_so_far(), setup->indirect_calls,
                                     calls.count, (uint32_t)omp_get_cancellation(),
                                     (uint32_t)omp_get_max_task_priority()};
  VECTOR_FREE(&calls);
  return error ? error : environment_write(program, &surroundings);
}

Error *setup_program(Target *target, const Binary *binary, const Program *program, Setup *setup) {
  FOR_EACH (symbol, &binary->symbols) {
    if (symbol->kind == SYMBOL_VARIABLE) TRY(bind_variable(target, program, symbol, setup));
    if (symbol->kind == SYMBOL_INDIRECT) TRY(bind_function(target, program, symbol, setup));
  }
  TRY(initial_values_note_statics(&setup->initial_values, program));
  if (program->mailbox) program->mailbox->fortran = binary->fortran_library;
  TRY(host_addresses_fix_vptrs(target, binary));
  TRY(write_environment(binary, program, setup));
  return host_imports_redirect(target, program);
}

Error *setup_undo(Target *target, Setup *setup) {
  Error *error = NULL;
  FOR_EACH (host, &setup->bound_variables)
    error = error_first(error, map_unbind_storage(target->table, BINDING_GLOBAL, *host));
  VECTOR_FREE(&setup->bound_variables);
  initial_values_free(&setup->initial_values);
  if (setup->indirect_calls)
    error = error_first(error, pool_free(target->device->pool, setup->indirect_calls));
  return error;
}
