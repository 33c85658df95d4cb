#include "passes/bridge.h"

#include "passes/own_release.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Signals.h>

using namespace llvm;

namespace {

struct Pipeline {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;

  explicit Pipeline(TargetMachine *machine = nullptr,
                    PassInstrumentationCallbacks *callbacks = nullptr)
      : builder(machine, PipelineTuningOptions(), std::nullopt, callbacks) {
    builder.registerLoopAnalyses(loops);
    builder.registerFunctionAnalyses(functions);
    builder.registerCGSCCAnalyses(components);
    builder.registerModuleAnalyses(modules);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  template <typename Manager> Manager parse(const char *passes) {
    Manager manager;
    if (Error failure = builder.parsePassPipeline(manager, passes))
      report_fatal_error(std::move(failure), false);
    return manager;
  }
};

} // namespace

bool ir_pass_is_sound(const char *name, size_t length) {
  return StringRef(name, length) != "AMDGPUAttributorPass" ||
         !OWN_RELEASE->has_unsound_amd_attributor;
}

void ir_run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine) {
  PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef pass, const Any &) { return ir_pass_is_sound(pass.data(), pass.size()); });
  Pipeline pipeline(reinterpret_cast<TargetMachine *>(machine), &callbacks);
  // They leave a function alone if it has optnone.
  StandardInstrumentations standard(unwrap(module)->getContext(), false);
  standard.registerCallbacks(callbacks, &pipeline.modules);
  pipeline.parse<ModulePassManager>(passes).run(*unwrap(module), pipeline.modules);
}

void ir_run_function_passes(LLVMValueRef function, const char *passes) {
  Pipeline pipeline;
  pipeline.parse<FunctionPassManager>(passes).run(*unwrap<Function>(function), pipeline.functions);
}

void ir_set_option(const char *name, const char *value) {
  cl::Option *option = cl::getRegisteredOptions().lookup(name);
  if (!option) return;
  option->reset();
  option->addOccurrence(0, name, value);
}

void ir_suggest_option(const char *name, const char *value) {
  cl::Option *option = cl::getRegisteredOptions().lookup(name);
  if (option && !option->getNumOccurrences()) ir_set_option(name, value);
}

void ir_remove_unfinished_files(void) { sys::RunInterruptHandlers(); }

struct Table : DenseMap<const void *, uintptr_t> {};

Table *table_new(void) { return new Table; }
void table_free(Table *table) { delete table; }
uintptr_t table_get(const Table *table, const void *key) { return table->lookup(key); }
void table_set(Table *table, const void *key, uintptr_t value) { (*table)[key] = value; }

namespace {

// The two have one opcode in some releases, and one name in all.
unsigned ways_of_br(LLVMValueRef value) {
  const auto *instruction = dyn_cast_or_null<Instruction>(unwrap(value));
  const bool is_br =
      instruction && instruction->isTerminator() && StringRef(instruction->getOpcodeName()) == "br";
  return is_br ? instruction->getNumSuccessors() : 0;
}

} // namespace

bool ir_is_jump(LLVMValueRef value) { return ways_of_br(value) == 1; }
bool ir_is_branch(LLVMValueRef value) { return ways_of_br(value) == 2; }
bool ir_is_atomic(LLVMValueRef instruction) { return unwrap<Instruction>(instruction)->isAtomic(); }

bool ir_keeps_subnormals(LLVMValueRef function) {
  const auto *code = unwrap<Function>(function);
  return code->getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getIEEE() &&
         code->getDenormalMode(APFloat::IEEEdouble()) == DenormalMode::getIEEE();
}

bool ir_may_read(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayReadFromMemory();
}

bool ir_may_write(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

bool ir_is_speculatable(LLVMValueRef instruction) {
  return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

bool ir_add_constant_offset(LLVMModuleRef module, LLVMValueRef address, int64_t *offset) {
  const DataLayout &layout = unwrap(module)->getDataLayout();
  const auto *step = cast<GEPOperator>(unwrap(address));
  APInt bytes(layout.getIndexSizeInBits(step->getPointerAddressSpace()), 0);
  if (!step->accumulateConstantOffset(layout, bytes)) return false;
  *offset += bytes.getSExtValue();
  return true;
}

Table *ir_post_dominators(LLVMValueRef function) {
  Table *table = table_new();
  const PostDominatorTree tree(*unwrap<Function>(function));
  for (const BasicBlock &block : *unwrap<Function>(function))
    if (const auto *node = tree.getNode(&block))
      table_set(table, &block, reinterpret_cast<uintptr_t>(node->getIDom()->getBlock()));
  return table;
}

// Declarations were calls until 18, and could be either calls or records until 20. In optimized
// code the markers of assignments take their place.
LLVMMetadataRef ir_declared_variable(LLVMValueRef variable, const char **name, size_t *length) {
  auto *alloca = unwrap<Instruction>(variable);
  DILocalVariable *found = nullptr;
#if LLVM_VERSION_MAJOR < 21
  for (auto *declaration : findDbgDeclares(alloca)) found = declaration->getVariable();
  for (auto *marker : at::getAssignmentMarkers(alloca)) found = marker->getVariable();
#endif
#if LLVM_VERSION_MAJOR > 18
  for (auto *declaration : findDVRDeclares(alloca)) found = declaration->getVariable();
  for (auto *marker : at::getDVRAssignmentMarkers(alloca)) found = marker->getVariable();
#endif
  if (!found) return nullptr;
  *name = found->getName().data();
  *length = found->getName().size();
  return wrap(found);
}
