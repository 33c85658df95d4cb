// The parallel arrays in which clang describes a construct's list items, as its front end fills
// them.
#pragma once

#include "passes/ir.h"
#include "wire/map_type.h"

typedef struct {
  unsigned count;
  LLVMValueRef types, names;  // constants; the names may be NULL
  LLVMValueRef bases, begins; // variables
  // The instruction by which the arrays are filled: the runtime's call, or the allocation of the
  // task that makes that call with a copy of them.
  LLVMValueRef filled;
} MapArrays;

// `begins`, `types` and `names` are what `call` passes to the runtime. Returns false if the code is
// not clang's.
bool map_arrays_find(LLVMValueRef call, LLVMValueRef begins, LLVMValueRef types, LLVMValueRef names,
                     MapArrays *arrays);
// The same for a call of __tgt_target_kernel.
bool map_arrays_of_launch(LLVMValueRef launch, MapArrays *arrays);

// The store to a field of that call's record of arguments, and what it stores. NULL if there is
// none.
typedef enum {
  VERSION_FIELD = 0,
  COUNT_FIELD = 1,
  BASES_FIELD = 2,
  BEGINS_FIELD = 3,
  TYPES_FIELD = 5,
  NAMES_FIELD = 6
} LaunchField;
LLVMValueRef launch_field_store(LLVMValueRef launch, LaunchField field);
LLVMValueRef launch_field(LLVMValueRef launch, LaunchField field);

uint64_t map_arrays_type(const MapArrays *arrays, unsigned item);
void map_arrays_set_type(const MapArrays *arrays, unsigned item, uint64_t type);
// Encoded as symbols/source.h reads it, or NULL.
const char *map_arrays_name(const MapArrays *arrays, unsigned item);

// The first store to an item's base or begin, and the value of its size if that is no constant.
// NULL if there is none.
LLVMValueRef map_arrays_base_store(const MapArrays *arrays, unsigned item);
LLVMValueRef map_arrays_begin_store(const MapArrays *arrays, unsigned item);
LLVMValueRef map_arrays_size(const MapArrays *arrays, unsigned item);

// The call that allocates the task of which a function is the body, or NULL.
LLVMValueRef allocation_of_task(LLVMValueRef body);
// The instruction before this one in its function's order of blocks, or NULL.
LLVMValueRef instruction_before(LLVMValueRef instruction);
// Whether `instruction` stores to `variable`[index] or `variable`.index, and if so these two.
bool stores_to_element(LLVMValueRef instruction, LLVMValueRef *variable, unsigned *index);
