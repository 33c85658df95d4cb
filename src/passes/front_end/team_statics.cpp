#include "passes/front_end/team_statics.h"

#include "passes/front_end/directives.h"
#include "passes/front_end/refusal.h"
#include "wire/team_memory.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/OpenMPKinds.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/Config/llvm-config.h>

using namespace clang;

void place_allocated_static(const Decl *declaration, const Attr *allocation) {
  auto *variable = const_cast<VarDecl *>(dyn_cast<VarDecl>(declaration));
  if (!variable || !variable->hasGlobalStorage() ||
      cast<OMPAllocateDeclAttr>(allocation)->getAllocatorType() !=
          OMPAllocateDeclAttr::OMPPTeamMemAlloc)
    return;
  ASTContext &context = variable->getASTContext();
  // Otherwise the host would list it among the variables that it pairs with a device's.
  if (variable->isExternallyVisible() && !variable->hasAttr<VisibilityAttr>())
    variable->addAttr(VisibilityAttr::CreateImplicit(context, VisibilityAttr::Hidden));
  const llvm::Triple &triple = context.getTargetInfo().getTriple();
  if (!context.getLangOpts().OpenMPIsTargetDevice || triple.isNVPTX() || triple.isAMDGCN()) return;
  variable->addAttr(SectionAttr::CreateImplicit(context, TEAM_MEMORY_SECTION));
  context.SectionInfos[TEAM_MEMORY_SECTION].SectionFlags =
      ASTContext::PSF_Read | ASTContext::PSF_Write;
}

#if LLVM_VERSION_MAJOR < 22
void place_groupprivates(Decl *) {}
#else

namespace {

// It has no initial value, and a region that comes later does not map it.
void place_groupprivate(VarDecl *variable) {
  ASTContext &context = variable->getASTContext();
  if (variable->hasAttr<OMPAllocateDeclAttr>()) return;
  if (!variable->isStaticLocal() && !variable->hasAttr<OMPDeclareTargetDeclAttr>())
    variable->addAttr(OMPDeclareTargetDeclAttr::CreateImplicit(
        context, OMPDeclareTargetDeclAttr::MT_Enter, OMPDeclareTargetDeclAttr::DT_Any, nullptr,
        false, -1));
  if (context.getLangOpts().OpenMPIsTargetDevice)
    variable->addAttr(LoaderUninitializedAttr::CreateImplicit(context));
  auto *allocation = OMPAllocateDeclAttr::CreateImplicit(
      context, OMPAllocateDeclAttr::OMPPTeamMemAlloc, nullptr, nullptr);
  variable->addAttr(allocation);
  place_allocated_static(variable, allocation);
}

void refuse_mapped_groupprivates(const OMPExecutableDirective *directive) {
  if (!isOpenMPTargetExecutionDirective(directive->getDirectiveKind())) return;
  for (const CapturedStmt::Capture &capture :
       directive->getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
    if (capture.capturesThis() || capture.capturesVariableArrayType()) continue;
    const VarDecl *variable = capture.getCapturedVar();
    if (variable->hasAttr<OMPGroupPrivateDeclAttr>())
      refuse(variable->getASTContext(), directive->getBeginLoc(),
             "clang would give all teams one copy of the groupprivate variable '" +
                 variable->getName() + "'. Declare it inside the region, or outside any function.");
  }
}

void place_within(Decl *declaration) {
  if (auto *directive = dyn_cast<OMPGroupPrivateDecl>(declaration))
    for (Expr *item : directive->varlist())
      place_groupprivate(cast<VarDecl>(cast<DeclRefExpr>(item)->getDecl()));
  if (auto *scope = dyn_cast<DeclContext>(declaration))
    for (Decl *member : scope->decls()) place_within(member);
}

} // namespace

void place_groupprivates(Decl *declaration) {
  if (declaration->getASTContext().getLangOpts().OpenMP < 60) return;
  place_within(declaration);
  each_directive(declaration, refuse_mapped_groupprivates);
}
#endif
