// Loads a shared object from memory. Each load is a fresh copy with globals of its own.
#pragma once

#include "image/image.h"
#include "platform/library.h"

typedef struct LoadedObject LoadedObject;

// Runs the object's constructors. `image` outlives the result.
MUST_USE Error *loader_open(const Image *image, LoadedObject **object);
void loader_close(LoadedObject *object);

MUST_USE Error *loader_find(const LoadedObject *object, const char *name, void **address);
// See library_rebind.
MUST_USE Error *loader_rebind(LoadedObject *object, ImportFinder *find, const void *context);
