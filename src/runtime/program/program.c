#include "runtime/program/program.h"

#include "runtime/program/services.h"
#include "runtime/stream/stream.h"
#include "runtime/stream/transfer.h"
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
  if (!device->info.host_addressable && image_find_symbol(program->image, COPY_KERNEL_SYMBOL))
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
  if (error) jit_free(program->compiled);
  if (!error && (error = equip(program))) error = error_first(error, program_unload(program));
  return error_wrap(error, "cannot load the %s image", image->arch);
}

Error *program_unload(Program *program) {
  Error *error = program->device->backend->unload(program->device->handle, program->handle);
  jit_free(program->compiled);
  return error_first(error, services_withdraw(program));
}

static Error *missing(const Program *program, const char *name) {
  return error_advise(
      error_new(ERROR_INVALID, "the %s image does not define %s", program->image->arch, name),
      "compile every source file for the same devices, and let no #if or metadirective hide a "
      "region from them");
}

Error *program_find_kernel(const Program *program, const char *name, Kernel *kernel) {
  const Device *device = program->device;
  if (!image_find_symbol(program->image, name)) return missing(program, name);
  kernel->has_mailbox = program->mailbox;
  kernel->copy_kernel = program->copy_kernel;
  return device->backend->find_kernel(device->handle, program->handle, name, &kernel->handle,
                                      &kernel->info);
}

Error *program_find_global(const Program *program, const char *name, uintptr_t *address,
                           size_t *size) {
  const Device *device = program->device;
  const ElfSymbol *symbol = image_find_symbol(program->image, name);
  if (!symbol) return missing(program, name);
  if (size) *size = symbol->entry.st_size;
  return error_wrap(device->backend->find_global(device->handle, program->handle, name, address),
                    "cannot find %s", name);
}

Error *program_write_global(const Program *program, const char *name, const void *value,
                            size_t size) {
  Place global = {program->device, 0};
  size_t room = 0;
  TRY(program_find_global(program, name, &global.address, &room));
  return transfer(global, place_on_host(value), MIN(size, room));
}

Error *program_read_global(const Program *program, const char *name, void *value, size_t size) {
  Place global = {program->device, 0};
  size_t room = 0;
  TRY(program_find_global(program, name, &global.address, &room));
  return transfer(place_on_host(value), global, MIN(size, room));
}

Error *program_run_alone(const Program *program, const char *name) {
  Kernel kernel;
  Stream *stream;
  TRY(program_find_kernel(program, name, &kernel));
  TRY(stream_acquire(program->device, &stream));
  Error *error =
      stream_launch(stream, &kernel, &(Launch){.teams = {1, 1, 1}, .threads = {1, 1, 1}});
  return error_wrap(stream_drain_and_release(stream, error), "%s failed", name);
}
