// On a GPU the code generator makes these kernels. They get AMD's names under either simulator,
// since the host runs those as they are: see runtime/program/constructors.c.
#include "ir/simulate.h"

typedef struct {
  uint64_t priority;
  unsigned place;
  LLVMValueRef function;
} Member;

static int by_priority(const void *left, const void *right) {
  const Member *a = left, *b = right;
  if (a->priority != b->priority) return a->priority < b->priority ? -1 : 1;
  return (a->place > b->place) - (a->place < b->place);
}

static void make_kernel(LLVMModuleRef module, const char *list_name, const char *kernel_name,
                        bool goes_backwards) {
  LLVMValueRef list = LLVMGetNamedGlobal(module, list_name);
  if (!list) return;
  VECTOR(Member) members = {0};
  LLVMValueRef entry;
  for (unsigned i = 0; (entry = LLVMGetAggregateElement(LLVMGetInitializer(list), i)); i++) {
    uint64_t priority = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0));
    ir_require(VECTOR_PUSH(&members, (Member){priority, i, LLVMGetAggregateElement(entry, 1)}));
  }
  VECTOR_SORT(&members, by_priority);

  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(ir_context()), NULL, 0, false);
  LLVMValueRef kernel = LLVMAddFunction(module, kernel_name, type);
  LLVMSetFunctionCallConv(kernel, LLVMAMDGPUKERNELCallConv);
  LLVMBuilderRef builder = ir_at_end(LLVMAppendBasicBlockInContext(ir_context(), kernel, ""));
  for (size_t i = 0; i < members.count; i++) {
    const Member *member = &members.items[goes_backwards ? members.count - 1 - i : i];
    LLVMBuildCall2(builder, type, member->function, NULL, 0, "");
  }
  LLVMBuildRetVoid(builder);
  LLVMDeleteGlobal(list);
  VECTOR_FREE(&members);
}

void simulate_constructors(const Simulation *simulation) {
  make_kernel(simulation->module, "llvm.global_ctors", "amdgcn.device.init", false);
  make_kernel(simulation->module, "llvm.global_dtors", "amdgcn.device.fini", true);
}
