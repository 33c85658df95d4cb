// A plugin of clang's front end, for the faults that leave no trace in the IR.
#include "passes/front_end/final_counters.h"
#include "passes/front_end/private_globals.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

using namespace clang;

namespace {

// Numbers a function's lambdas as they are written. clang numbers them as its code generator meets
// them, in one order for the host and in another for a device. The name of a template's kernel
// holds that number, so the host would launch the kernel of another lambda, or find none.
class NumberLambdas : public ASTMutationListener {
  llvm::DenseMap<const DeclContext *, unsigned> counts;

public:
  void CompletedTagDefinition(const TagDecl *type) override {
    const auto *lambda = dyn_cast<CXXRecordDecl>(type);
    if (!lambda || !lambda->isLambda() || lambda->getLambdaManglingNumber()) return;
    const DeclContext *function = lambda->getParentFunctionOrMethod();
    while (isa_and_present<CapturedDecl>(function)) function = function->getParent();
    CXXRecordDecl::LambdaNumbering numbering = lambda->getLambdaNumbering();
    numbering.ManglingNumber = ++counts[function];
    numbering.HasKnownInternalLinkage = true;
    const_cast<CXXRecordDecl *>(lambda)->setLambdaNumbering(numbering);
  }
};

// Leaves a GPU's locals on the stack, for the link to place: see lower/variables.c. clang's own
// placing misses some that threads share, and gives the private copy in a `simd` or `for` loop the
// address of the original.
//
// -fopenmp-cuda-mode does that, but also makes the parser refuse valid clauses. The code generator
// reads it once, as it is initialized just before this consumer, so it is set until then.
class Consumer : public ASTConsumer {
  LangOptions &options;
  const bool was_cuda_mode;
  NumberLambdas lambdas;

public:
  explicit Consumer(LangOptions &changed)
      : options(changed), was_cuda_mode(changed.OpenMPCUDAMode) {
    if (options.OpenMPIsTargetDevice) options.OpenMPCUDAMode = true;
  }

  void Initialize(ASTContext &) override { options.OpenMPCUDAMode = was_cuda_mode; }
  void HandleInlineFunctionDefinition(FunctionDecl *method) override {
    refuse_private_globals(method);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl *declaration : group) refuse_private_globals(declaration);
    return true;
  }

  ASTMutationListener *GetASTMutationListener() override { return &lambdas; }
};

// Changes each declaration before the code generator sees it.
class Rewriter : public ASTConsumer {
public:
  explicit Rewriter(LangOptions &) {}

  void HandleInlineFunctionDefinition(FunctionDecl *method) override {
    repair_final_counters(method);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) repair_final_counters(declaration);
    return true;
  }
};

template <class Part, PluginASTAction::ActionType order> class Action : public PluginASTAction {
public:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<Part>(compiler.getLangOpts());
  }

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return order; }
};

// NOLINTBEGIN(bugprone-throwing-static-initialization): clang knows no other way to register
const FrontendPluginRegistry::Add<Action<Rewriter, PluginASTAction::AddBeforeMainAction>>
    before("ferry-rewrite", "repairs of the syntax tree");
const FrontendPluginRegistry::Add<Action<Consumer, PluginASTAction::AddAfterMainAction>>
    after("ferry", "repairs for offloading");
// NOLINTEND(bugprone-throwing-static-initialization)

} // namespace
