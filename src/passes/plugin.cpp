// Registers Ferry's passes with the compiler or linker that loads this plugin.
//
// A compilation prepares its module by itself. A device link names `ferry-link` or
// `ferry-link-unoptimized` as its whole pipeline. Tests name `ferry-prepare`, `ferry-lower`,
// `ferry-tune`, `ferry-finish`, or `ferry-NAME` for one pass.
#include "passes/bridge.h"
#include "passes/pipeline.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR < 22
#include <llvm/Passes/PassPlugin.h>
#else
#include <llvm/Plugins/PassPlugin.h>
#endif

using namespace llvm;

namespace {

struct FerryPass : PassInfoMixin<FerryPass> {
  std::function<void(LLVMModuleRef)> action;

  explicit FerryPass(Stage stage)
      : action([stage](LLVMModuleRef module) { pipeline_run(stage, module); }) {}
  explicit FerryPass(const std::string &name)
      : action([name](LLVMModuleRef module) { pipeline_run_pass(name.c_str(), module); }) {}

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    action(wrap(&module));
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

bool add_link(PassBuilder &builder, ModulePassManager &manager, const char *optimizer) {
  if (Error failure = builder.parsePassPipeline(manager, optimizer))
    report_fatal_error(std::move(failure), false);
  return true;
}

bool add_named(PassBuilder &builder, ModulePassManager &manager, StringRef name) {
  if (!name.consume_front("ferry-")) return false;
  if (name == "link")
    return add_link(builder, manager, "ferry-lower,lto<O3>,ferry-tune,default<O3>,ferry-finish");
  if (name == "link-unoptimized")
    return add_link(builder, manager, "ferry-lower,default<O0>,globaldce,ferry-finish");
  if (name == "prepare")
    manager.addPass(FerryPass(STAGE_PREPARE));
  else if (name == "lower")
    manager.addPass(FerryPass(STAGE_LOWER));
  else if (name == "tune")
    manager.addPass(FerryPass(STAGE_TUNE));
  else if (name == "finish")
    manager.addPass(FerryPass(STAGE_FINISH));
  else if (pipeline_has_pass(name.str().c_str()))
    manager.addPass(FerryPass(name.str()));
  else
    return false;
  return true;
}

// clang writes the host's IR to a file before any pipeline has run, and the next step's reader
// refuses code and drops debug information that is invalid. Only LLVM's instrumentation gets a turn
// before that.
void repair_before_writing(StringRef pass, Any unit) {
  const Module *const *module = any_cast<const Module *>(&unit);
  if (!module || pass != "BitcodeWriterPass") return;
  for (const char *name : {"debug_scopes", "bool_atomics", "debug_captures", "scan_arrays"})
    pipeline_run_pass(name, wrap(*module));
}

// A pipeline that names Ferry's passes may hold LLVM's default one, whose start must then add none.
void register_passes(PassBuilder &builder) {
  if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks()) {
    callbacks->registerBeforeNonSkippedPassCallback(repair_before_writing);
    callbacks->registerShouldRunOptionalPassCallback(
        [](StringRef pass, const Any &) { return ir_pass_is_sound(pass.data(), pass.size()); });
  }
  auto is_named = std::make_shared<bool>(false);
  builder.registerPipelineStartEPCallback(
      [is_named](ModulePassManager &manager, OptimizationLevel) {
        if (!*is_named) manager.addPass(FerryPass(STAGE_PREPARE));
      });
  builder.registerOptimizerLastEPCallback([is_named](ModulePassManager &manager, auto...) {
    if (!*is_named) manager.addPass(FerryPass(STAGE_OPTIMIZED));
  });
  builder.registerPipelineParsingCallback(
      [&builder, is_named](StringRef name, ModulePassManager &manager,
                           ArrayRef<PassBuilder::PipelineElement>) {
        *is_named |= name.starts_with("ferry-");
        return add_named(builder, manager, name);
      });
}

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Ferry", FERRY_VERSION, register_passes};
}
