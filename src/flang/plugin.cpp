// Takes the place of flang's own action for a source file: `-plugin ferry-bitcode` or
// `-plugin ferry-object`. flang still does the compiling. Between its lowering to FIR and its
// translation of that to LLVM's IR come Ferry's repairs, which need what the translation drops.
#include "flang/builder/replacements.h"
#include "flang/repairs.h"
#include "flang/sharing.h"

#include <flang/Frontend/CompilerInstance.h>
#include <flang/Frontend/FrontendPluginRegistry.h>
#include <llvm/TargetParser/Host.h>
#include <mlir/CAPI/IR.h>

using namespace Fortran::frontend;

namespace {

// flang takes the kinds of REAL from the triple. With NVIDIA's it would refuse host code that names
// REAL(10), as ieee_arithmetic does, and SELECTED_REAL_KIND would differ between a kernel and its
// launch. So while one of these lives, an NVIDIA GPU has the host's triple.
class HostKinds {
public:
  explicit HostKinds(llvm::TargetMachine &machine)
      : triple(const_cast<llvm::Triple &>(machine.getTargetTriple())), real(triple) {
    if (real.isNVPTX()) triple = llvm::Triple(llvm::sys::getDefaultTargetTriple());
  }
  ~HostKinds() { triple = real; }

private:
  llvm::Triple &triple;
  const llvm::Triple real;
};

class Compilation : public CodeGenAction {
public:
  explicit Compilation(BackendActionTy output) : CodeGenAction(output) {}

  // Failures are in the compiler's diagnostics.
  void run(CompilerInstance &compiler, const FrontendInputFile &input) {
    replace_openmp_builder();
    if (!lower(compiler, input)) return;
    const std::string &triple = compiler.getTargetMachine().getTargetTriple().str();
    (*mlirModule)->setAttr("llvm.target_triple", mlir::StringAttr::get(mlirCtx.get(), triple));
    repairs_run(wrap(mlirModule->getOperation()));
    llvm::consumeError(execute());
    endSourceFile();
  }

private:
  bool lower(CompilerInstance &compiler, const FrontendInputFile &input) {
    const HostKinds kinds(compiler.getTargetMachine());
    correct_sharing_before_lowering(compiler);
    return beginSourceFile(compiler, input);
  }
};

template <BackendActionTy output> class Action : public PluginParseTreeAction {
  bool beginSourceFileAction() override { return true; }
  void executeAction() override { Compilation(output).run(getInstance(), getCurrentInput()); }
};

// NOLINTBEGIN(bugprone-throwing-static-initialization): flang finds its plugins in no other way
const FrontendPluginRegistry::Add<Action<BackendActionTy::Backend_EmitBC>> bitcode("ferry-bitcode",
                                                                                   "");
const FrontendPluginRegistry::Add<Action<BackendActionTy::Backend_EmitObj>> object("ferry-object",
                                                                                   "");
// NOLINTEND(bugprone-throwing-static-initialization)

} // namespace
