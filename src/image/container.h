// LLVM's offload container: one device image with its target triple and architecture.
#pragma once

#include "image/elf.h"

typedef struct {
  size_t size; // of the whole container
  Bytes image;
  const char *triple, *arch; // empty if absent
} Container;

bool container_has_magic(Bytes bytes);
// Reads the container at the start of `bytes`. The result points into them.
MUST_USE Error *container_open(Bytes bytes, Container *container);
