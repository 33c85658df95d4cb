#include "passes/bridge.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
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

  Pipeline() {
    builder.registerLoopAnalyses(loops);
    builder.registerFunctionAnalyses(functions);
    builder.registerCGSCCAnalyses(components);
    builder.registerModuleAnalyses(modules);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }
};

} // namespace

void ir_run_function_passes(LLVMValueRef function, const char *passes) {
  Pipeline pipeline;
  FunctionPassManager manager;
  cantFail(pipeline.builder.parsePassPipeline(manager, passes));
  manager.run(*unwrap<Function>(function), pipeline.functions);
}

void ir_set_option(const char *name, const char *value) {
  if (cl::Option *option = cl::getRegisteredOptions().lookup(name))
    option->addOccurrence(0, name, value);
}

void ir_remove_unfinished_files(void) { sys::RunInterruptHandlers(); }

struct Table : DenseMap<const void *, uintptr_t> {};

Table *table_new(void) { return new Table; }
void table_free(Table *table) { delete table; }
uintptr_t table_get(const Table *table, const void *key) { return table->lookup(key); }
void table_set(Table *table, const void *key, uintptr_t value) { (*table)[key] = value; }
