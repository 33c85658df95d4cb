// Tells the checker the names of the local variables that a function's teams or threads may share,
// and those of the static variables that it uses.
//
//   %sum = alloca double                   %sum = alloca double
//                                     ->   __ferry_race_variable(%sum, 8, ";sum;a.c;7;0;;")
//   __kmpc_fork_call(@body, %sum)          __kmpc_fork_call(@body, %sum)
#include "passes/cpu/team_memory.h"
#include "passes/cpu/traits.h"
#include "passes/pipeline.h"
#include "passes/races/checked.h"
#include "wire/race_marks.h"

#include <llvm-c/DebugInfo.h>

static bool forks(LLVMValueRef instruction) {
  return ir_calls(instruction, "__kmpc_fork_") || ir_calls(instruction, "__kmpc_parallel_");
}

// As clang writes a clause's item. A variable that a region captures has no file of its own.
static const char *encode(LLVMMetadataRef variable, const char *name, size_t name_length) {
  LLVMMetadataRef file = LLVMDIVariableGetFile(variable);
  if (!file) file = LLVMDIScopeGetFile(LLVMDIVariableGetScope(variable));
  unsigned length = 0;
  const char *path = file ? LLVMDIFileGetFilename(file, &length) : "";
  return string_format(";%.*s;%.*s;%u;0;;", (int)name_length, name, (int)length, path,
                       LLVMDIVariableGetLine(variable));
}

static void mark(LLVMValueRef variable) {
  const char *name;
  size_t name_length;
  LLVMMetadataRef declared = ir_declared_variable(variable, &name, &name_length);
  if (!declared || !name_length) return;
  LLVMValueRef place = LLVMGetNextInstruction(variable);
  while (ir_is_fixed_variable(place)) place = LLVMGetNextInstruction(place);
  LLVMBuilderRef builder = ir_before(place);
  uint64_t each = ir_size_of(ir_module_of(variable), LLVMGetAllocatedType(variable));
  LLVMValueRef count =
      LLVMBuildIntCast2(builder, LLVMGetOperand(variable, 0), ir_int_type(64), false, "");
  ir_call(builder, ir_void_type(), RACE_VARIABLE_HOOK,
          ARGUMENTS(variable, LLVMBuildMul(builder, count, ir_int64(each), ""),
                    LLVMBuildGlobalString(builder, encode(declared, name, name_length), "")));
}

// The runtime has the names of the variables that the host knows too.
static bool is_unknown_to_host(LLVMValueRef global) {
  return !LLVMIsDeclaration(global) && !LLVMIsGlobalConstant(global) &&
         (LLVMGetLinkage(global) == LLVMInternalLinkage || is_in_team_memory(global));
}

static void mark_static(LLVMValueRef global, LLVMMetadataRef expression, LLVMValueRef function) {
  LLVMMetadataRef declared = LLVMDIGlobalVariableExpressionGetVariable(expression);
  unsigned length;
  const char *name =
      LLVMGetMDString(LLVMGetOperand(LLVMMetadataAsValue(ir_context(), declared), 1), &length);
  if (!name) return;
  LLVMBuilderRef builder = ir_before(ir_after_variables(function));
  uint64_t size = ir_size_of(LLVMGetGlobalParent(global), LLVMGlobalGetValueType(global));
  ir_call(builder, ir_void_type(), RACE_VARIABLE_HOOK,
          ARGUMENTS(global, ir_int64(size),
                    LLVMBuildGlobalString(builder, encode(declared, name, length), "")));
}

static void find_users(LLVMValueRef value, Table *seen, Values *functions) {
  EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAConstantExpr(user)) find_users(user, seen, functions);
    if (!LLVMIsAInstruction(user) || table_get(seen, ir_function_of(user))) continue;
    table_set(seen, ir_function_of(user), true);
    values_add(functions, ir_function_of(user));
  }
}

static void mark_in_users(LLVMValueRef global) {
  Table *seen = table_new();
  Values users = {0};
  find_users(global, seen, &users);
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  for (unsigned i = 0; i < count; i++) {
    if (LLVMValueMetadataEntriesGetKind(entries, i) != ir_metadata_kind("dbg")) continue;
    FOR_EACH (user, &users)
      mark_static(global, LLVMValueMetadataEntriesGetMetadata(entries, i), *user);
  }
  LLVMDisposeValueMetadataEntries(entries);
  VECTOR_FREE(&users);
  table_free(seen);
}

void pass_variable_marks(LLVMModuleRef module) {
  if (!is_checked(module)) return;
  EACH_GLOBAL (global, module)
    if (is_unknown_to_host(global)) mark_in_users(global);
  Table *forking = traits_find(module, forks, THROUGH_CALLS);
  EACH_FUNCTION (function, module) {
    if (!table_get(forking, function)) continue;
    EACH_INSTRUCTION (variable, function)
      if (LLVMIsAAllocaInst(variable) && is_passed_on(variable)) mark(variable);
  }
  table_free(forking);
}
