// What an AMD code object of version 5 or 6 says of its kernels, in a note. Strings point into the
// image and have no zero at the end.
#pragma once

#include "base/vector.h"
#include "image/elf.h"

enum { AMD_METADATA_NOTE = 32 };

// The arguments that a launch has to add. All other hidden ones may be zero.
typedef enum {
  ARGUMENT_EXPLICIT,
  ARGUMENT_TEAMS,                        // in x, y and z
  ARGUMENT_THREADS = ARGUMENT_TEAMS + 3, // likewise
  ARGUMENT_DIMENSIONS = ARGUMENT_THREADS + 3,
  ARGUMENT_DYNAMIC_SHARED_SIZE,
  ARGUMENT_QUEUE,
  ARGUMENT_ZERO,
} AmdArgumentKind;

// It lies inside its kernel's block. A hidden one that is not zero has at most 8 bytes.
typedef struct {
  uint32_t offset, size;
  AmdArgumentKind kind;
} AmdArgument;

typedef struct {
  Bytes name, symbol;            // of the code, and of its descriptor
  VECTOR(AmdArgument) arguments; // by offset, the explicit ones first
  uint32_t explicit_count, explicit_size;
  uint32_t block_size, block_alignment; // of all the arguments
  uint32_t shared_size, private_size, uses_dynamic_stack;
  uint32_t max_team_size, wave_size, vector_registers;
} AmdKernel;

typedef struct {
  VECTOR(AmdKernel) kernels; // sorted by name
} AmdMetadata;

MUST_USE Error *amd_metadata_read(const Elf *elf, AmdMetadata *metadata);
// The same for the note's contents alone.
MUST_USE Error *amd_metadata_parse(Bytes note, AmdMetadata *metadata);
void amd_metadata_free(AmdMetadata *metadata);

// NULL if there is none of that name.
const AmdKernel *amd_metadata_find(const AmdMetadata *metadata, const char *name);
