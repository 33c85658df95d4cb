#include "passes/variants/accesses.h"

#include "passes/analysis/origins.h"
#include "passes/variants/variant.h"

// No mapping with storage of its own overlaps a variable of the device's.
static void add_access(Accesses *accesses, LLVMValueRef instruction, LLVMValueRef address) {
  Access access = {instruction, .is_plain = is_ordinary_access(instruction)};
  bool writes = ir_may_write(instruction);
  Origins origins = origins_of(ir_module_of(instruction), address);
  FOR_EACH (object, &origins.objects) {
    unsigned place = LLVMIsAArgument(*object) ? parameter_place(*object) : 0;
    if (place && place < 64) {
      access.parameters |= (ParameterSet)1 << place;
      continue;
    }
    access.is_plain = false;
    if (!LLVMIsAAllocaInst(*object) && !LLVMIsAGlobalVariable(*object))
      accesses->has_unknown_writes |= writes;
  }
  VECTOR_FREE(&origins.objects);
  if (!access.parameters) return;
  accesses->accessed |= access.parameters;
  if (writes) accesses->written |= access.parameters;
  ir_require(VECTOR_PUSH(&accesses->list, access));
}

static bool stays_in_team(LLVMValueRef instruction) {
  return ir_calls(instruction, "llvm.nvvm.bar") || ir_calls(instruction, "llvm.nvvm.shfl") ||
         ir_calls(instruction, "llvm.nvvm.vote") || ir_calls(instruction, "llvm.nvvm.activemask");
}

// A flag that is read so may announce what another kernel, or the host, has written meanwhile.
static bool may_read_flag(LLVMValueRef access) {
  return !is_ordinary_access(access) && LLVMGetFirstUse(access);
}

Accesses accesses_of(LLVMValueRef kernel) {
  Accesses accesses = {0};
  EACH_INSTRUCTION (instruction, kernel) {
    if (ir_accessed_address(instruction)) {
      add_access(&accesses, instruction, ir_accessed_address(instruction));
      accesses.has_unknown_writes |= may_read_flag(instruction);
    } else if (LLVMIsAMemIntrinsic(instruction)) {
      add_access(&accesses, instruction, LLVMGetOperand(instruction, 0));
    } else if (!is_only_a_note(instruction) && !stays_in_team(instruction)) {
      accesses.has_unknown_writes |= ir_may_write(instruction);
    }
  }
  return accesses;
}
