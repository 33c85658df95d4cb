#include "offload_api/program.h"

#include "base/clock.h"
#include "base/range_tree.h"
#include "offload_api/implementation.h"
#include "runtime/program/constructors.h"
#include "runtime/program/environment.h"
#include "runtime/program/grid.h"
#include "runtime/program/loading.h"
#include "runtime/stream/queue.h"

#include <string.h>
#include <sys/queue.h>

struct ol_program_impl_t {
  ol_device_handle_t device;
  LIST_ENTRY(ol_program_impl_t) among_all;
  Image image;
  Program core;
  Lock lock;         // guards the next
  RangeTree symbols; // by the address of the image's ElfSymbol
  _Alignas(max_align_t) uint8_t bytes[];
};

static Lock list_lock = LOCK(OFFLOAD_LISTS);
static LIST_HEAD(, ol_program_impl_t) programs;

static Error *check_fit(ol_device_handle_t device, const Image *image) {
  if (ol_is_host(device))
    return error_advise(error_new(ERROR_INVALID, "the host runs no images"), "use a CPU device");
  const Image *chosen;
  TRY(program_choose_image(device->core, image, 1, &chosen));
  if (chosen) return NULL;
  return error_new(ERROR_INVALID, "the image is for %s, and the device is %s", image->arch,
                   device->core->info.arch);
}

// On failure there is nothing to close.
static Error *open_image(ol_device_handle_t device, Bytes bytes, Image *image) {
  TRY(image_open(bytes, image));
  Error *error = check_fit(device, image);
  if (error) image_close(image);
  return error_reclassify(error, ERROR_DAMAGED);
}

ol_result_t ol_is_valid_binary(ol_device_handle_t device, const void *bytes, size_t size,
                               bool *is_valid) {
  Image image;
  Error *error = open_image(device, (Bytes){bytes, size}, &image);
  *is_valid = !error;
  if (!error) image_close(&image);
  error_free(error);
  return OL_SUCCESS;
}

static ol_result_t explain_failed_load(const Image *image, Error *error) {
  if (!error || !image->is_bitcode) return result_of(error);
  bool is_absent = error_kind(error) == ERROR_UNAVAILABLE;
  if (is_absent || error_kind(error) == ERROR_DAMAGED)
    error = error_reclassify(error, ERROR_INVALID);
  return result_blaming(is_absent ? OL_ERRC_HOST_TOOL_NOT_FOUND : OL_ERRC_COMPILE_FAILURE, error);
}

static ol_result_t load(ol_program_handle_t program) {
  OL_TRY(ol_open(program->device));
  uint64_t began = clock_now();
  OL_TRY(explain_failed_load(&program->image,
                             program_load(program->device->core, &program->image, &program->core)));
  Error *error = environment_write(&program->core, &(Surroundings){0});
  if (!error) program_announce(&program->core, EVENT_IMAGE_LOADED, API_OFFLOAD, began);
  if (!error) error = constructors_run(&program->core);
  if (error) error_free(program_unload(&program->core));
  return result_of(error);
}

ol_result_t ol_create_program(ol_device_handle_t device, const void *bytes, size_t size,
                              ol_program_handle_t *made) {
  ol_program_handle_t program = size <= PTRDIFF_MAX ? malloc(sizeof *program + size) : NULL;
  if (!program) return result_of(error_out_of_host_memory());
  *program = (struct ol_program_impl_t){.device = device, .lock = LOCK(OFFLOAD_SYMBOLS)};
  memcpy(program->bytes, bytes, size);
  ol_result_t result =
      result_of(open_image(device, (Bytes){program->bytes, size}, &program->image));
  if (!result && (result = load(program))) image_close(&program->image);
  if (result) {
    free(program);
    return result;
  }
  HOLD(&list_lock);
  LIST_INSERT_HEAD(&programs, program, among_all);
  *made = program;
  return OL_SUCCESS;
}

// `program` may be NULL, for whichever comes first.
static ol_program_handle_t take_off_list(ol_program_handle_t program) {
  HOLD(&list_lock);
  if (!program) program = LIST_FIRST(&programs);
  if (program) LIST_REMOVE(program, among_all);
  return program;
}

static void free_symbol(ol_symbol_handle_t symbol) {
  VECTOR_FREE(&symbol->kernel.parameters);
  free(symbol);
}

static Error *destroy(ol_program_handle_t program) {
  Error *error = destructors_run(&program->core);
  program_announce(&program->core, EVENT_IMAGE_RETIRED, API_OFFLOAD, clock_now());
  error = error_first(error, program_unload(&program->core));
  for (RangeHit hit = {0}; (hit = range_tree_at_or_after(&program->symbols, hit.key + 1)).found;)
    free_symbol(hit.value);
  range_tree_destroy(&program->symbols);
  lock_destroy(&program->lock);
  image_close(&program->image);
  free(program);
  return error;
}

ol_result_t ol_destroy_program(ol_program_handle_t program) {
  queues_settle_launches(program->device->core);
  return result_of(destroy(take_off_list(program)));
}

Error *ol_destroy_all_programs(void) {
  Error *error = NULL;
  for (ol_program_handle_t program; (program = take_off_list(NULL));)
    error = error_first(error, destroy(program));
  return error;
}

static Error *resolve(const Program *program, ol_symbol_handle_t symbol) {
  if (symbol->kind == OL_SYMBOL_KIND_GLOBAL_VARIABLE)
    return program_find_global(program, symbol->name, &symbol->address, &symbol->size);
  TRY(program_find_kernel(program, symbol->name, &symbol->kernel));
  return program->device->info.runs_grids ? grid_prepare_kernel(program, &symbol->kernel) : NULL;
}

static Error *find_or_add(ol_program_handle_t program, const ElfSymbol *entry,
                          ol_symbol_kind_t kind, ol_symbol_handle_t *found) {
  HOLD(&program->lock);
  ol_symbol_handle_t symbol = range_tree_get(&program->symbols, (uintptr_t)entry);
  if (symbol) return (*found = symbol), NULL;
  if (!(symbol = malloc(sizeof *symbol))) return error_out_of_host_memory();
  *symbol = (struct ol_symbol_impl_t){program->device, kind, entry->name};
  Error *error = resolve(&program->core, symbol);
  if (!error) error = range_tree_put(&program->symbols, (uintptr_t)entry, symbol);
  if (error)
    free_symbol(symbol);
  else
    *found = symbol;
  return error;
}

ol_result_t ol_get_symbol(ol_program_handle_t program, const char *name, ol_symbol_kind_t kind,
                          ol_symbol_handle_t *symbol) {
  const ElfSymbol *entry = image_find_symbol(program->core.image, name);
  bool wants_kernel = kind == OL_SYMBOL_KIND_KERNEL;
  if (!entry || (ELF64_ST_TYPE(entry->entry.st_info) == STT_FUNC) != wants_kernel)
    return result_new(OL_ERRC_NOT_FOUND, "the program has no %s named '%s'",
                      wants_kernel ? "kernel" : "variable", name);
  return result_blaming(OL_ERRC_NOT_FOUND, find_or_add(program, entry, kind, symbol));
}

ol_result_t ol_describe_symbol(ol_symbol_handle_t symbol, ol_symbol_info_t property,
                               Answer *answer) {
  if (property == OL_SYMBOL_INFO_KIND) return ANSWER(answer, ol_symbol_kind_t, symbol->kind);
  REFUSE_IF(symbol->kind != OL_SYMBOL_KIND_GLOBAL_VARIABLE, OL_ERRC_SYMBOL_KIND,
            "the symbol is a kernel, not a variable");
  if (property == OL_SYMBOL_INFO_GLOBAL_VARIABLE_SIZE) return ANSWER(answer, size_t, symbol->size);
  return ANSWER(answer, uintptr_t, symbol->address);
}
