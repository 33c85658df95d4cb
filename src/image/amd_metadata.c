#include "image/amd_metadata.h"

#include "image/msgpack.h"

#include <string.h>

enum { LARGEST_BLOCK = 1 * MIB, LARGEST_ALIGNMENT = 4 * KIB, MOST_THREADS = 1024 };

static Error *damaged(const char *what) {
  return error_advise(error_new(ERROR_DAMAGED, "the code object's metadata is damaged: %s", what),
                      "build the program again");
}

static AmdArgumentKind kind_named(Bytes name) {
  static const char *const names[ARGUMENT_ZERO] = {
      [ARGUMENT_TEAMS] = "hidden_block_count_x",
      "hidden_block_count_y",
      "hidden_block_count_z",
      [ARGUMENT_THREADS] = "hidden_group_size_x",
      "hidden_group_size_y",
      "hidden_group_size_z",
      [ARGUMENT_DIMENSIONS] = "hidden_grid_dims",
      [ARGUMENT_DYNAMIC_SHARED_SIZE] = "hidden_dynamic_lds_size",
      [ARGUMENT_QUEUE] = "hidden_queue_ptr",
  };
  for (AmdArgumentKind kind = ARGUMENT_TEAMS; kind < ARGUMENT_ZERO; kind++)
    if (msgpack_is(name, names[kind])) return kind;
  name.size = MIN(name.size, strlen("hidden_"));
  return msgpack_is(name, "hidden_") ? ARGUMENT_ZERO : ARGUMENT_EXPLICIT;
}

static Error *read_argument(Msgpack *reader, AmdKernel *kernel) {
  AmdArgument argument = {UINT32_MAX, UINT32_MAX};
  Bytes kind = {0};
  for (size_t pairs = msgpack_map(reader); pairs && !reader->is_damaged; pairs--) {
    Bytes key = msgpack_string(reader);
    if (msgpack_is(key, ".offset"))
      argument.offset = msgpack_number(reader);
    else if (msgpack_is(key, ".size"))
      argument.size = msgpack_number(reader);
    else if (msgpack_is(key, ".value_kind"))
      kind = msgpack_string(reader);
    else
      msgpack_skip(reader);
  }
  if (!kind.size) return damaged("an argument has no kind");
  argument.kind = kind_named(kind);
  return VECTOR_PUSH(&kernel->arguments, argument);
}

static uint32_t *number_named(AmdKernel *kernel, Bytes key) {
  const struct {
    const char *key;
    uint32_t *number;
  } numbers[] = {
      {".kernarg_segment_size", &kernel->block_size},
      {".kernarg_segment_align", &kernel->block_alignment},
      {".group_segment_fixed_size", &kernel->shared_size},
      {".private_segment_fixed_size", &kernel->private_size},
      {".uses_dynamic_stack", &kernel->uses_dynamic_stack},
      {".max_flat_workgroup_size", &kernel->max_team_size},
      {".wavefront_size", &kernel->wave_size},
      {".vgpr_count", &kernel->vector_registers},
  };
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    if (msgpack_is(key, numbers[i].key)) return numbers[i].number;
  return NULL;
}

static Error *check_arguments(AmdKernel *kernel) {
  uint32_t end = 0;
  FOR_EACH (argument, &kernel->arguments) {
    if (argument->offset < end || !fits_in(argument->offset, argument->size, kernel->block_size))
      return damaged("a kernel's arguments overlap, or lie outside their block");
    end = argument->offset + argument->size;
    if (argument->kind == ARGUMENT_EXPLICIT) {
      if (argument != kernel->arguments.items + kernel->explicit_count++)
        return damaged("a kernel's own argument follows a hidden one");
      kernel->explicit_size = end;
    } else if (argument->kind != ARGUMENT_ZERO && argument->size > sizeof(uint64_t)) {
      return damaged("a hidden argument is too large");
    }
  }
  return NULL;
}

static Error *check_kernel(AmdKernel *kernel) {
  uint32_t alignment = kernel->block_alignment;
  if (!kernel->name.size || !kernel->symbol.size) return damaged("a kernel has no name");
  if (kernel->block_size > LARGEST_BLOCK || alignment - 1 >= LARGEST_ALIGNMENT ||
      alignment != lowest_bit(alignment))
    return damaged("a kernel's arguments have an impossible size or alignment");
  if (kernel->shared_size > INT32_MAX || kernel->private_size > INT32_MAX)
    return damaged("a kernel's shared or private memory has no possible size");
  if (kernel->max_team_size - 1 >= MOST_THREADS ||
      (kernel->wave_size != 32 && kernel->wave_size != 64))
    return damaged("a kernel's teams or waves have an impossible size");
  return check_arguments(kernel);
}

static Error *read_kernel(Msgpack *reader, AmdKernel *kernel) {
  for (size_t pairs = msgpack_map(reader); pairs && !reader->is_damaged; pairs--) {
    Bytes key = msgpack_string(reader);
    uint32_t *number = number_named(kernel, key);
    if (number)
      *number = msgpack_number(reader);
    else if (msgpack_is(key, ".name"))
      kernel->name = msgpack_string(reader);
    else if (msgpack_is(key, ".symbol"))
      kernel->symbol = msgpack_string(reader);
    else if (msgpack_is(key, ".args"))
      for (size_t left = msgpack_array(reader); left; left--) TRY(read_argument(reader, kernel));
    else
      msgpack_skip(reader);
  }
  return check_kernel(kernel);
}

static Error *read_kernels(Msgpack *reader, AmdMetadata *metadata) {
  // These fail the checks unless they are given.
  const AmdKernel unread = {
      .block_size = UINT32_MAX, .shared_size = UINT32_MAX, .private_size = UINT32_MAX};
  for (size_t left = msgpack_array(reader); left; left--) {
    TRY(VECTOR_RESERVE(&metadata->kernels, 1));
    TRY(read_kernel(reader, VECTOR_PUT(&metadata->kernels, unread)));
  }
  return NULL;
}

static Error *read_document(Msgpack *reader, AmdMetadata *metadata) {
  bool has_kernels = false;
  for (size_t pairs = msgpack_map(reader); pairs && !reader->is_damaged; pairs--) {
    bool is_kernels = msgpack_is(msgpack_string(reader), "amdhsa.kernels");
    if (is_kernels)
      TRY(read_kernels(reader, metadata));
    else
      msgpack_skip(reader);
    has_kernels |= is_kernels;
  }
  return has_kernels ? NULL : damaged("it has no list of kernels");
}

static int by_name(const void *left, const void *right) {
  Bytes a = ((const AmdKernel *)left)->name, b = ((const AmdKernel *)right)->name;
  return a.size != b.size ? (a.size > b.size) - (a.size < b.size) : memcmp(a.data, b.data, a.size);
}

Error *amd_metadata_parse(Bytes note, AmdMetadata *metadata) {
  Msgpack reader = {note};
  *metadata = (AmdMetadata){0};
  Error *error = read_document(&reader, metadata);
  if (reader.is_damaged) error = error_first(damaged("it is malformed or cut short"), error);
  if (error) amd_metadata_free(metadata);
  VECTOR_SORT(&metadata->kernels, by_name);
  return error;
}

Error *amd_metadata_read(const Elf *elf, AmdMetadata *metadata) {
  unsigned version = elf->header.e_ident[EI_ABIVERSION] + 2u;
  if (version != 5 && version != 6)
    return error_advise(error_new(ERROR_UNAVAILABLE, "it is a code object of version %u", version),
                        "rebuild with -mcode-object-version=5 or 6");
  return amd_metadata_parse(elf_find_note(elf, "AMDGPU", AMD_METADATA_NOTE), metadata);
}

void amd_metadata_free(AmdMetadata *metadata) {
  FOR_EACH (kernel, &metadata->kernels) VECTOR_FREE(&kernel->arguments);
  VECTOR_FREE(&metadata->kernels);
}

const AmdKernel *amd_metadata_find(const AmdMetadata *metadata, const char *name) {
  if (!metadata->kernels.count) return NULL;
  const AmdKernel wanted = {.name = {(const uint8_t *)name, strlen(name)}};
  return bsearch(&wanted, metadata->kernels.items, metadata->kernels.count, sizeof wanted, by_name);
}
