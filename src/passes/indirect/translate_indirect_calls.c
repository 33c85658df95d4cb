// Translates the program's calls that the optimizer has left indirect. A GPU cannot read the host's
// vtable, so the place that the function comes from is translated too. Both routines pass an
// address of the device through, so it does no harm if that place is no vtable.
//
//   %f = load ptr, ptr %slot        %f = load ptr, ptr (__ferry_device_vtable %slot)
//   call void %f() #mark       ->   call void (__ferry_device_function %f)()
#include "passes/indirect/translation.h"
#include "passes/pipeline.h"

static bool may_be_in_host_vtable(LLVMModuleRef module, LLVMValueRef place) {
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(place));
  if (space != GENERIC_SPACE && space != GLOBAL_SPACE &&
      !(space == CONSTANT_SPACE && ir_is_for_amd(module)))
    return false;
  while (LLVMIsAGetElementPtrInst(place) || LLVMIsAAddrSpaceCastInst(place))
    place = LLVMGetOperand(place, 0);
  return !LLVMIsAConstant(place) && !LLVMIsAAllocaInst(place);
}

void pass_translate_indirect_calls(LLVMModuleRef module) {
  Values calls = translation_marked_calls(module), loads = {0};
  Table *is_done = table_new();
  FOR_EACH (call, &calls) translation_find_loads(*call, &loads);
  FOR_EACH (load, &loads) {
    LLVMValueRef place = LLVMGetOperand(*load, 0);
    if (!table_get(is_done, *load) && may_be_in_host_vtable(module, place))
      LLVMSetOperand(*load, 0, translation_of_vtable(*load, place));
    table_set(is_done, *load, true);
  }
  FOR_EACH (call, &calls)
    LLVMSetOperand(*call, (unsigned)LLVMGetNumOperands(*call) - 1,
                   translation_of_function(*call, LLVMGetCalledValue(*call)));
  table_free(is_done);
  VECTOR_FREE(&loads);
  VECTOR_FREE(&calls);
  if (translation_release(module)) ir_run_passes(module, "globaldce", NULL);
}
