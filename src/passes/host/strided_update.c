// Gives the runtime all that it needs to move a section with gaps. clang computes the address of
// the first element and then overwrites it with that of the dimensions, from which it cannot be
// told.
//
//   store ptr %first, ptr %begin         %section = call ptr @__ferry_strided_section(
//   store ptr %dimensions, ptr %begin  ->    ptr %first, i64 RANK, ptr %dimensions)
//                                        store ptr %section, ptr %begin
//
// clang 19 also puts a member's dimensions in another item's place. Where a section is contiguous
// but for its step, clang drops that step: 19 always, and 22 if it is no constant. Only the item's
// name shows it then. A number is restored from there, and anything else stops the build.
#include "passes/host/map_arrays.h"
#include "passes/own_release.h"
#include "passes/pipeline.h"
#include "symbols/section_text.h"
#include "symbols/source.h"

enum { BEGINS_ARGUMENT = 4, TYPES_ARGUMENT = 6, NAMES_ARGUMENT = 7 };
enum { LOWER_BOUND, COUNT, STRIDE };

typedef struct {
  MapArrays arrays;
  Values dimensions; // the variables that hold them, the last item's first
  unsigned item;
  SectionText text; // of that item
} Update;

static _Noreturn void refuse(const Update *update, const char *trouble, const char *remedy) {
  Text name = source_variable_name(map_arrays_name(&update->arrays, update->item), 0);
  Error *error = error_new(ERROR_INVALID, "clang %s %s in this target update", trouble, name.chars);
  ir_die_at(update->arrays.filled, error_advise(error, "%s", remedy));
}

static unsigned rank_of(LLVMValueRef dimensions) {
  return (unsigned)LLVMGetArrayLength2(LLVMGetAllocatedType(dimensions)) - 1;
}

// The store to one field of one dimension, or NULL.
static LLVMValueRef field_store(const Update *update, LLVMValueRef dimensions, unsigned dimension,
                                unsigned field) {
  LLVMValueRef record;
  for (LLVMValueRef at = update->arrays.filled; at; at = instruction_before(at)) {
    unsigned index;
    if (stores_to_element(at, &record, &index) && index == field &&
        LLVMIsAGetElementPtrInst(record) && LLVMGetOperand(record, 0) == dimensions &&
        LLVMGetOperand(record, 2) == ir_int64(dimension))
      return at;
  }
  return NULL;
}

static LLVMValueRef field(const Update *update, LLVMValueRef dimensions, unsigned dimension,
                          unsigned which) {
  LLVMValueRef store = field_store(update, dimensions, dimension, which);
  return store ? LLVMGetOperand(store, 0) : NULL;
}

// Deletes each store that overwrites a begin. Returns the instruction after the last of them.
static LLVMValueRef take_dimensions(Update *update) {
  const MapArrays *arrays = &update->arrays;
  LLVMValueRef last_begin = map_arrays_begin_store(arrays, arrays->count - 1), end = NULL, variable;
  for (LLVMValueRef at = arrays->filled, before; at != last_begin; at = before) {
    before = instruction_before(at);
    unsigned index;
    if (!stores_to_element(at, &variable, &index) || variable != arrays->begins) continue;
    LLVMValueRef dimensions = LLVMGetOperand(at, 0);
    if (LLVMIsAAllocaInst(dimensions) && field_store(update, dimensions, 1, STRIDE))
      values_add(&update->dimensions, dimensions);
    if (!end) end = LLVMGetNextInstruction(at);
    LLVMInstructionEraseFromParent(at);
  }
  return end ? end : LLVMGetNextInstruction(last_begin);
}

static bool is_product(LLVMValueRef value) {
  return value && LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMMul;
}

static LLVMValueRef step_of(const Update *update, size_t written, LLVMValueRef stride) {
  uint64_t step = update->text.dimensions[written].step;
  if (step) return ir_int64(step);
  if (!is_product(stride)) refuse(update, "miscounts the elements of", "write each length");
  return LLVMGetOperand(stride, 1);
}

// For a length that is left out, clang rounds (extent - lower bound) / step down instead of up.
static void recount(const Update *update, LLVMValueRef dimensions, size_t written) {
  if (!written) refuse(update, "miscounts the elements of", "write each length");
  unsigned d = rank_of(dimensions) - (unsigned)(update->text.rank - written);
  LLVMValueRef outer = field(update, dimensions, d - 1, STRIDE);
  LLVMValueRef stride = field(update, dimensions, d, STRIDE),
               step = step_of(update, written, stride);
  LLVMValueRef store = field_store(update, dimensions, d, COUNT);
  LLVMBuilderRef builder = ir_before(store);
  LLVMValueRef row = LLVMBuildUDiv(builder, outer, step_of(update, written - 1, outer), "");
  LLVMValueRef element = LLVMBuildUDiv(builder, stride, step, "");
  LLVMValueRef lower = field(update, dimensions, d, LOWER_BOUND);
  if (OWN_RELEASE->counts_strided_bytes) lower = LLVMBuildUDiv(builder, lower, element, "");
  LLVMValueRef rest = LLVMBuildSub(builder, LLVMBuildUDiv(builder, row, element, ""), lower, "");
  LLVMValueRef padded =
      LLVMBuildAdd(builder, rest, LLVMBuildSub(builder, step, ir_int64(1), ""), "");
  LLVMSetOperand(store, 0, LLVMBuildUDiv(builder, padded, step, ""));
}

static LLVMValueRef describe_strided(Update *update, LLVMValueRef first, LLVMValueRef before) {
  if (!update->dimensions.count)
    refuse(update, "drops the dimensions of", "give it a target update of its own");
  LLVMValueRef dimensions = update->dimensions.items[--update->dimensions.count];
  unsigned rank = rank_of(dimensions);
  if (field(update, dimensions, rank, STRIDE) == ir_int64(0) ||
      field(update, dimensions, rank, COUNT) == ir_int64(0))
    refuse(update, "drops the size of the rows of", "write a section for every dimension");
  for (size_t d = 0; update->text.rank <= rank && d < update->text.rank; d++) {
    const SectionDimension *written = &update->text.dimensions[d];
    if (written->omits_length && written->step != 1) recount(update, dimensions, d);
  }
  return ir_call(ir_before(before), ir_pointer_type(), "__ferry_strided_section",
                 ARGUMENTS(first, ir_int64(rank), dimensions));
}

// A size that is no constant is the length times an element's size.
static LLVMValueRef describe_stepped(const Update *update, const SectionDimension *stepped,
                                     LLVMValueRef first, LLVMValueRef before) {
  if (!stepped->step)
    refuse(update, "drops the step of",
           "write the step as a number, or update one element at a time in a loop");
  LLVMValueRef size = map_arrays_size(&update->arrays, update->item);
  if (!stepped->count && (!is_product(size) || stepped->omits_length))
    refuse(update, "drops the step of",
           "write the length as a number or a variable, or use clang 22 or later");
  LLVMValueRef count = stepped->count ? ir_int64(stepped->count) : LLVMGetOperand(size, 0);
  return ir_call(ir_before(before), ir_pointer_type(), "__ferry_stepped_section",
                 ARGUMENTS(first, count, ir_int64(stepped->step)));
}

static void repair_item(Update *update, LLVMValueRef before) {
  const MapArrays *arrays = &update->arrays;
  uint64_t type = map_arrays_type(arrays, update->item);
  section_text_read(map_arrays_name(arrays, update->item), &update->text);
  const SectionDimension *stepped = section_text_step(&update->text);
  if (!(type & (TYPE_TO | TYPE_FROM)) || (!(type & TYPE_STRIDED) && !stepped)) return;
  LLVMValueRef store = map_arrays_begin_store(arrays, update->item);
  LLVMValueRef first = LLVMGetOperand(store, 0);
  LLVMValueRef section = type & TYPE_STRIDED ? describe_strided(update, first, before)
                                             : describe_stepped(update, stepped, first, before);
  LLVMBuildStore(ir_before(before), section, LLVMGetOperand(store, 1));
  map_arrays_set_type(arrays, update->item,
                      (type & (TYPE_TO | TYPE_FROM | TYPE_PRESENT)) | TYPE_SECTION);
}

static bool is_repaired(const MapArrays *arrays) {
  for (unsigned i = 0; i < arrays->count; i++)
    if (map_arrays_type(arrays, i) & TYPE_SECTION) return true;
  return false;
}

static void repair(LLVMValueRef call) {
  Update update = {0};
  if (!map_arrays_find(call, LLVMGetOperand(call, BEGINS_ARGUMENT),
                       LLVMGetOperand(call, TYPES_ARGUMENT), LLVMGetOperand(call, NAMES_ARGUMENT),
                       &update.arrays) ||
      is_repaired(&update.arrays))
    return;
  LLVMValueRef before = take_dimensions(&update);
  for (; update.item < update.arrays.count; update.item++) repair_item(&update, before);
  VECTOR_FREE(&update.dimensions);
}

void pass_strided_update(LLVMModuleRef module) {
  static const char *const routines[] = {"__tgt_target_data_update_mapper",
                                         "__tgt_target_data_update_nowait_mapper"};
  for (size_t i = 0; i < COUNT_OF(routines); i++) {
    Values calls = ir_calls_of(module, routines[i]);
    FOR_EACH (call, &calls) repair(*call);
    VECTOR_FREE(&calls);
  }
}
