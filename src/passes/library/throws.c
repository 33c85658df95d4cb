// Makes a throw end the kernel with the exception's type and message. For a GPU, clang drops the
// thrown expression and leaves only a trap, so these come from the host's code for the same place.
//
//   call void @llvm.trap()   ->   call void @__ferry_fail("it threw std::range_error", "too big",
//                                                         "solver.cpp", i32 12, ptr null)
//                                 call void @llvm.trap()
//
// The message is known if it is a string literal that is thrown, or is given to the constructor.
#include "passes/ir.h"
#include "passes/library/host_code.h"
#include "passes/pipeline.h"
#include "symbols/demangle.h"

#include <string.h>

static Text file_of(LLVMValueRef instruction) {
  unsigned length = 0;
  const char *file = LLVMGetDebugLocFilename(instruction, &length);
  return text_format("%.*s", (int)length, length ? file : "");
}

static bool stand_together(LLVMValueRef a, LLVMValueRef b) {
  return LLVMGetDebugLocLine(a) && LLVMGetDebugLocLine(a) == LLVMGetDebugLocLine(b) &&
         LLVMGetDebugLocColumn(a) == LLVMGetDebugLocColumn(b) &&
         strcmp(file_of(a).chars, file_of(b).chars) == 0;
}

static bool is_call_or_invoke(LLVMValueRef value) {
  return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

// A template has a throw in each instance, so the one in the trap's own function is best.
static LLVMValueRef throw_for(LLVMValueRef trap, LLVMValueRef thrower) {
  LLVMValueRef found = NULL;
  EACH_USE (use, thrower) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!is_call_or_invoke(call) || !stand_together(trap, call)) continue;
    if (!found || strcmp(ir_name(ir_function_of(call)), ir_name(ir_function_of(trap))) == 0)
      found = call;
  }
  return found;
}

static const char *literal(LLVMValueRef value) {
  if (!LLVMIsAGlobalVariable(value) || !LLVMIsGlobalConstant(value)) return NULL;
  LLVMValueRef text = LLVMGetInitializer(value);
  if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text)) return NULL;
  size_t length;
  const char *characters = LLVMGetAsString(text, &length);
  return string_format("%.*s", (int)length, characters);
}

static const char *message_of(LLVMValueRef exception) {
  EACH_USE (use, exception) {
    LLVMValueRef user = LLVMGetUser(use);
    const char *message = NULL;
    if (LLVMIsAStoreInst(user)) message = literal(LLVMGetOperand(user, 0));
    if (is_call_or_invoke(user) && LLVMGetNumArgOperands(user) > 1)
      message = literal(LLVMGetOperand(user, 1));
    if (message) return message;
  }
  return NULL;
}

static Text cause_of(LLVMValueRef type_information) {
  static const char prefix[] = "typeinfo for ";
  Text type = demangle(ir_name(type_information));
  return text_format("it threw %s",
                     type.chars + (text_starts_with(type.chars, prefix) ? strlen(prefix) : 0));
}

static LLVMValueRef string_constant(LLVMBuilderRef builder, const char *text) {
  if (!text) return LLVMConstNull(ir_pointer_type());
  return LLVMConstPointerCast(LLVMBuildGlobalString(builder, text, "thrown"), ir_pointer_type());
}

static void explain(LLVMValueRef trap, LLVMValueRef call) {
  LLVMBuilderRef builder = ir_before(trap);
  ir_call(builder, ir_void_type(), "__ferry_fail",
          ARGUMENTS(string_constant(builder, cause_of(LLVMGetOperand(call, 1)).chars),
                    string_constant(builder, message_of(LLVMGetOperand(call, 0))),
                    string_constant(builder, file_of(trap).chars),
                    ir_int32(LLVMGetDebugLocLine(trap)), string_constant(builder, NULL)));
}

static void explain_all(const Values *traps) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef host = host_code_read(context, true);
  LLVMValueRef thrower = host ? LLVMGetNamedFunction(host, "__cxa_throw") : NULL;
  FOR_EACH (trap, traps) {
    LLVMValueRef call = thrower ? throw_for(*trap, thrower) : NULL;
    if (call) explain(*trap, call);
  }
  LLVMContextDispose(context);
}

void pass_throws(LLVMModuleRef module) {
  Values traps = ir_calls_of(module, "llvm.trap"), aborts = ir_calls_of(module, "abort");
  // libstdc++'s headers call abort in place of some throws.
  FOR_EACH (call, &aborts)
    if (text_starts_with(ir_name(ir_function_of(*call)), "_Z")) values_add(&traps, *call);
  if (traps.count) explain_all(&traps);
  VECTOR_FREE(&traps);
  VECTOR_FREE(&aborts);
}
