// A plugin of clang's front end, which makes it leave a GPU's locals on the stack. The link places
// them: see lower/variables.c. clang's own placing misses some that threads share, and gives the
// private copy in a `simd` or `for` loop the address of the original, with no trace in the IR.
//
// -fopenmp-cuda-mode would do that, but also makes the parser refuse valid clauses. The code
// generator reads it once, before parsing starts, so it is set for that moment alone.
#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

using namespace clang;

namespace {

class RestoreMode : public ASTConsumer {
  LangOptions &options;
  const bool was_set;

public:
  explicit RestoreMode(LangOptions &changed) : options(changed), was_set(changed.OpenMPCUDAMode) {}

  void Initialize(ASTContext &) override { options.OpenMPCUDAMode = was_set; }
};

// Its consumer comes after the code generator, and so is initialized after it.
class KeepLocalsOnStack : public PluginASTAction {
public:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    LangOptions &options = compiler.getLangOpts();
    auto consumer = std::make_unique<RestoreMode>(options);
    if (options.OpenMPIsTargetDevice) options.OpenMPCUDAMode = true;
    return consumer;
  }

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddAfterMainAction; }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): clang knows no other way to register
const FrontendPluginRegistry::Add<KeepLocalsOnStack> registered("ferry",
                                                                "keep locals on the stack");

} // namespace
