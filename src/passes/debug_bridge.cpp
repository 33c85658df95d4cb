#include "passes/debug_bridge.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace {

#if LLVM_VERSION_MAJOR >= 19
using DeclareRecord = DbgVariableRecord;

void gather_declarations(Instruction &instruction, SmallVectorImpl<DeclareRecord *> &found) {
  for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
    if (record.isDbgDeclare()) found.push_back(&record);
}
#else
using DeclareRecord = DbgDeclareInst;

void gather_declarations(Instruction &instruction, SmallVectorImpl<DeclareRecord *> &found) {
  if (auto *record = dyn_cast<DbgDeclareInst>(&instruction)) found.push_back(record);
}
#endif

DeclareRecord &record_of(const Declaration *declaration) {
  return *static_cast<DeclareRecord *>(declaration->record);
}

ArrayRef<uint64_t> operations_of(const DeclareRecord &record) {
  const ArrayRef<uint64_t> all = record.getExpression()->getElements();
  const bool names_space = all.size() >= 4 && all[0] == dwarf::DW_OP_constu &&
                           all[2] == dwarf::DW_OP_swap && all[3] == dwarf::DW_OP_xderef;
  return all.drop_front(names_space ? 4 : 0);
}

// An operand's place differs between releases.
void replace_metadata_operand(MDNode &node, const Metadata *old, Metadata *heir) {
  for (unsigned i = 0; i < node.getNumOperands(); i++)
    if (node.getOperand(i) == old) return node.replaceOperandWith(i, heir);
}

const DIDerivedType *without_aliases(LLVMMetadataRef given) {
  static const unsigned aliases[] = {dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                                     dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type};
  const auto *type = dyn_cast_or_null<DIDerivedType>(unwrap(given));
  while (type && is_contained(aliases, type->getTag()))
    type = dyn_cast_or_null<DIDerivedType>(type->getBaseType());
  return type;
}

} // namespace

void ir_visit_declarations(LLVMValueRef function, void (*visit)(Declaration *, void *context),
                           void *context) {
  SmallVector<DeclareRecord *> records;
  for (Instruction &instruction : instructions(*unwrap<Function>(function)))
    gather_declarations(instruction, records);
  for (DeclareRecord *record : records) {
    Value *address = record->getAddress();
    if (!address || isa<UndefValue>(address) || !address->getType()->isPointerTy()) continue;
    DILocalVariable *variable = record->getVariable();
    const std::string name = variable->getName().str();
    const std::string owner = variable->getScope()->getSubprogram()->getName().str();
    Declaration declaration = {
        record,       wrap(address), wrap(variable),         wrap(variable->getType()),
        name.c_str(), owner.c_str(), variable->isParameter()};
    visit(&declaration, context);
  }
}

void ir_delete_declaration(void *record) {
  static_cast<DeclareRecord *>(record)->eraseFromParent();
}

void ir_redeclare(const Declaration *declaration, LLVMValueRef address, const uint64_t *operations,
                  size_t count) {
  DeclareRecord &record = record_of(declaration);
  record.replaceVariableLocationOp(0U, unwrap(address));
  record.setExpression(DIExpression::get(unwrap(address)->getContext(), {operations, count}));
}

bool ir_is_plain_declaration(const Declaration *declaration) {
  return operations_of(record_of(declaration)).empty();
}

void ir_set_variable_type(Declaration *declaration, LLVMMetadataRef type) {
  DeclareRecord &record = record_of(declaration);
  TempDILocalVariable copy = record.getVariable()->clone();
  replace_metadata_operand(*copy, unwrap(declaration->type), unwrap(type));
  record.setVariable(MDNode::replaceWithUniqued(std::move(copy)));
  declaration->variable = wrap(record.getVariable());
  declaration->type = type;
}

bool ir_is_pointer_type(LLVMMetadataRef type) {
  const DIDerivedType *plain = without_aliases(type);
  return plain && plain->getTag() == dwarf::DW_TAG_pointer_type;
}

LLVMMetadataRef ir_referred_type(LLVMMetadataRef type) {
  const DIDerivedType *plain = without_aliases(type);
  const bool refers = plain && (plain->getTag() == dwarf::DW_TAG_reference_type ||
                                plain->getTag() == dwarf::DW_TAG_rvalue_reference_type);
  return refers ? wrap(plain->getBaseType()) : nullptr;
}

void ir_extend_data_locations(LLVMModuleRef module, const uint64_t *operations, size_t count) {
  DebugInfoFinder finder;
  finder.processModule(*unwrap(module));
  for (DIType *type : finder.types()) {
    auto *array = dyn_cast<DICompositeType>(type);
    if (const DIExpression *old = array ? array->getDataLocationExp() : nullptr)
      replace_metadata_operand(*array, old, DIExpression::append(old, {operations, count}));
  }
}

void ir_require_dwarf_version(LLVMModuleRef module, unsigned version) {
  Module &code = *unwrap(module);
  if (!code.getDwarfVersion() || code.getDwarfVersion() >= version) return;
  Constant *number = ConstantInt::get(Type::getInt32Ty(code.getContext()), version);
  code.setModuleFlag(Module::Max, "Dwarf Version", ConstantAsMetadata::get(number));
}
