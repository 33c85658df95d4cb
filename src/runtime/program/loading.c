#include "runtime/program/loading.h"

#include "base/clock.h"
#include "runtime/memory/address_table.h"
#include "runtime/program/services.h"
#include "wire/copy_kernel.h"

enum { NEEDS_NO_COMPILING = 1 << 16 }; // outweighs any back end's own measure of fit

Error *program_choose_image(const Device *device, const Image *images, size_t count,
                            const Image **best) {
  Error *refusal = NULL;
  unsigned best_fit = 0;
  *best = NULL;
  for (size_t i = 0; i < count; i++) {
    const Image *image = &images[i];
    if (backend_for_image(image) != device->backend) continue;
    unsigned fit = 0;
    Error *error = image->is_bitcode ? jit_accept(device, image, &fit)
                                     : device->backend->accept(&device->info, image, &fit);
    if (!image->is_bitcode) fit += NEEDS_NO_COMPILING;
    if (!error && (!*best || fit > best_fit)) {
      *best = image;
      best_fit = fit;
    }
    refusal = error_first(refusal, error);
  }
  if (!*best) return refusal;
  error_free(refusal);
  return NULL;
}

static Error *equip(Program *program) {
  const Device *device = program->device;
  KernelInfo unused;
  if (!device->info.runs_on_host && image_find_symbol(program->image, COPY_KERNEL_SYMBOL))
    TRY(device->backend->find_kernel(device->handle, program->handle, COPY_KERNEL_SYMBOL,
                                     &program->copy_kernel, &unused));
  return services_provide(program);
}

Error *program_load(Device *device, const Image *image, Program *program) {
  *program = (Program){device, image, NULL};
  if (image->is_bitcode) {
    TRY(jit_compile(device, image, &program->compiled));
    program->image = &program->compiled->image;
  }
  Error *error = device->backend->load(device->handle, program->image, &program->handle);
  device->program_generation++;
  if (error) jit_free(program->compiled);
  if (!error && (error = equip(program))) error = error_first(error, program_unload(program));
  return error_wrap(error, "cannot load the %s image", image->arch);
}

Error *program_unload(Program *program) {
  for (MemoryRange global = {0}; address_table_next(RANGE_VARIABLE, &global);)
    if (global.owner == program->handle && global.device == program->device)
      address_table_remove(RANGE_VARIABLE, global.address);
  program->device->program_generation++;
  Error *error = program->device->backend->unload(program->device->handle, program->handle);
  jit_free(program->compiled);
  return error_first(error, services_withdraw(program));
}

void program_announce(const Program *program, EventKind kind, Api api, uint64_t began) {
  const Image *image = program->image;
  const CompiledImage *compiled = program->compiled;
  EMIT(kind, program->device->number, .api = api,
       .image = {program, image->bytes.data, image->bytes.size, image->arch,
                 compiled && !compiled->was_cached, compiled && compiled->was_cached},
       .began = began, .ended = clock_now());
}
