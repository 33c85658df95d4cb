// Finds where device code may meet a host address: in an indirect call, and in the vtable pointer
// of an object that was mapped. The object stays as the host made it, so it can be copied back.
//
//   %f = load ptr, ptr %slot        %f = load ptr, ptr (__ferry_device_vtable %slot)
//   call void %f()             ->   call void (__ferry_device_function %f)()
//
// A GPU's calls are only marked here, for translate_indirect_calls. Nothing runs after the CPU
// device's optimizer, so its calls are translated at once.
#include "passes/indirect/translation.h"
#include "passes/pipeline.h"

#include "base/text.h"

#include <string.h>

// Compiled code keeps the program's own pointers in variables, and reads a vtable pointer afresh.
static bool may_be_vptr(LLVMValueRef value) {
  if (!LLVMIsALoadInst(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind)
    return false;
  LLVMValueRef from = LLVMGetOperand(value, 0);
  if (LLVMIsAAddrSpaceCastInst(from)) from = LLVMGetOperand(from, 0);
  return !LLVMIsAAllocaInst(from) ||
         LLVMGetTypeKind(LLVMGetAllocatedType(from)) != LLVMPointerTypeKind;
}

// The offset from a vtable pointer that `load` reads at, or NULL.
static LLVMValueRef offset_in_vtable(LLVMValueRef load) {
  LLVMValueRef place = LLVMIsAGetElementPtrInst(LLVMGetOperand(load, 0));
  if (!place || LLVMGetNumOperands(place) != 2 || !may_be_vptr(LLVMGetOperand(place, 0)))
    return NULL;
  return LLVMGetOperand(place, 1);
}

static void translate_place(LLVMValueRef load) {
  LLVMSetOperand(load, 0, translation_of_vtable(load, LLVMGetOperand(load, 0)));
}

// The offsets of virtual bases lie some bytes before the address that a vtable pointer holds. The
// CPU device finds the same in the host's vtable.
static bool reads_base_offset(LLVMValueRef load) {
  LLVMValueRef offset = LLVMTypeOf(load) == ir_int_type(64) ? offset_in_vtable(load) : NULL;
  return offset && LLVMIsAConstantInt(offset) && LLVMConstIntGetSExtValue(offset) < 0 &&
         LLVMGetGEPSourceElementType(LLVMGetOperand(load, 0)) == ir_int_type(8);
}

// So a dynamic_cast to a final class is compiled. The routine for functions serves, since on the
// CPU device it lets a vtable that only the host has pass.
static bool compares_vptr(LLVMValueRef comparison) {
  LLVMValueRef vtable = LLVMIsAGlobalVariable(ir_without_casts(LLVMGetOperand(comparison, 1)));
  return vtable && text_starts_with(ir_name(vtable), "_ZTV") &&
         may_be_vptr(LLVMGetOperand(comparison, 0));
}

static void translate_call(LLVMValueRef call) {
  Values loads = {0};
  translation_find_loads(call, &loads);
  FOR_EACH (load, &loads) {
    if (offset_in_vtable(*load)) translate_place(*load);
  }
  VECTOR_FREE(&loads);
  LLVMValueRef callee = LLVMGetCalledValue(call);
  LLVMValueRef translated =
      translation_unless_known(call, callee, translation_of_function(call, callee));
  LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, translated);
}

static void mark_call(LLVMModuleRef module, LLVMValueRef call) {
  LLVMAddCallSiteAttribute(
      call, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(ir_context(), CALL_MARK, strlen(CALL_MARK), "", 0));
  translation_keep_routines(module);
}

// The CPU device's ferry_host_call is an inline function, and is meant to reach the host's version.
static bool is_host_call(LLVMValueRef function) {
  return strstr(ir_name(function), "ferry_host_call");
}

// The function that maps a task's private variables is a parameter of the task's body, whose
// other parameters the program cannot name.
static bool maps_task_privates(LLVMValueRef call) {
  LLVMValueRef body = ir_function_of(call), callee = LLVMGetCalledValue(call);
  if (!text_starts_with(ir_name(body), ".omp_outlined.") || !LLVMIsALoadInst(callee)) return false;
  EACH_USE (use, LLVMGetOperand(callee, 0)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && LLVMIsAArgument(LLVMGetOperand(user, 0))) return true;
  }
  return false;
}

void pass_find_indirect_calls(LLVMModuleRef module) {
  bool is_for_gpu = ir_is_for_nvidia(module) || ir_is_for_amd(module);
  EACH_FUNCTION (function, module) {
    if (is_host_call(function)) continue;
    EACH_INSTRUCTION (at, function) {
      if (translation_is_indirect_call(at) && !maps_task_privates(at))
        is_for_gpu ? mark_call(module, at) : translate_call(at);
      else if (is_for_gpu && LLVMIsALoadInst(at) && reads_base_offset(at))
        translate_place(at);
      else if (LLVMIsAICmpInst(at) && compares_vptr(at))
        LLVMSetOperand(at, 0, translation_of_function(at, LLVMGetOperand(at, 0)));
    }
  }
  if (!is_for_gpu) translation_declare_pure(module);
}
