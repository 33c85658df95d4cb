#include "passes/fortran_library/fortran_bridge.h"

#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

LLVMValueRef retype_function(LLVMValueRef old_function, LLVMTypeRef type) {
  auto *old = unwrap<Function>(old_function);
  Function *heir = Function::Create(unwrap<FunctionType>(type), old->getLinkage(),
                                    old->getAddressSpace(), "", old->getParent());
  heir->copyAttributesFrom(old);
  heir->setAttributes(
      AttributeList::get(old->getContext(), old->getAttributes().getFnAttrs(), {}, {}));
  heir->setComdat(old->getComdat());
  heir->copyMetadata(old, 0);
  heir->takeName(old);
  heir->splice(heir->begin(), old);
  old->replaceAllUsesWith(heir);
  return wrap(heir);
}

LLVMValueRef with_element(LLVMValueRef aggregate, unsigned place, LLVMValueRef element) {
  return wrap(ConstantFoldInsertValueInstruction(unwrap<Constant>(aggregate),
                                                 unwrap<Constant>(element), place));
}

void add_first_constructor(LLVMModuleRef module, LLVMValueRef function) {
  appendToGlobalCtors(*unwrap(module), unwrap<Function>(function), 0);
}
