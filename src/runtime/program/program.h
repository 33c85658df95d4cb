// An image loaded on a device.
#pragma once

#include "runtime/program/jit.h"

typedef struct {
  Device *device;
  const Image *image; // borrowed, or that of `compiled`
  BackendProgram *handle;
  CompiledImage *compiled;    // NULL unless the image was bitcode
  struct Mailbox *mailbox;    // NULL unless its code calls the host
  BackendKernel *copy_kernel; // NULL unless it has one that is of use: see wire/copy_kernel.h
} Program;

typedef struct {
  BackendKernel *handle;
  KernelInfo info;
  bool has_mailbox;
  BackendKernel *copy_kernel; // its program's
} Kernel;

// Picks the one of `images` that suits `device` best, or says why none does. The device may be
// closed. At least one of the images is claimed by its back end.
MUST_USE Error *program_choose_image(const Device *device, const Image *images, size_t count,
                                     const Image **best);

// The device is open. Bitcode is compiled first. A GPU image's constructors do not run yet: see
// runtime/program/constructors.h.
MUST_USE Error *program_load(Device *device, const Image *image, Program *program);
// No kernel of it may be running.
MUST_USE Error *program_unload(Program *program);

MUST_USE Error *program_find_kernel(const Program *program, const char *name, Kernel *kernel);
// `size` may be NULL.
MUST_USE Error *program_find_global(const Program *program, const char *name, uintptr_t *address,
                                    size_t *size);
// These copy at most the global's size, and have finished when they return.
MUST_USE Error *program_write_global(const Program *program, const char *name, const void *value,
                                     size_t size);
MUST_USE Error *program_read_global(const Program *program, const char *name, void *value,
                                    size_t size);
// Runs a kernel that has no parameters on one thread, and waits for it.
MUST_USE Error *program_run_alone(const Program *program, const char *name);
