// Choosing, loading and unloading programs.
#pragma once

#include "runtime/program/program.h"

// Picks the one of `images` that suits `device` best, or says why none does. The device may be
// closed. At least one of the images is claimed by its back end.
MUST_USE Error *program_choose_image(const Device *device, const Image *images, size_t count,
                                     const Image **best);

// The device is open. Bitcode is compiled first. A GPU image's constructors do not run yet: see
// runtime/program/constructors.h.
MUST_USE Error *program_load(Device *device, const Image *image, Program *program);
// No kernel of it may be running.
MUST_USE Error *program_unload(Program *program);

// Tells the observers. `kind` is one of the two events about images, and `began` is by clock_now.
void program_announce(const Program *program, EventKind kind, Api api, uint64_t began);
