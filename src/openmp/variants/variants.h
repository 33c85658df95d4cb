// A kernel's variants on one device, fastest first: see wire/variants.h. They are constant once
// they are found.
#pragma once

#include "openmp/variants/terms.h"
#include "runtime/program/program.h"

typedef struct {
  Kernel kernel; // under the name of the kernel that it stands for
  Terms terms;
  Cover cover; // that of its terms, if they have one
} Variant;

typedef VECTOR(Variant) Variants;

// Leaves `variants` empty if it fails.
MUST_USE Error *variants_find(const Program *program, const Kernel *kernel, Variants *variants);
void variants_free(Variants *variants);
