#include "passes/front_end/team_statics.h"

#include "wire/team_memory.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/TargetInfo.h>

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
  if (context.getLangOpts().OpenMPIsTargetDevice && !triple.isNVPTX() && !triple.isAMDGCN())
    variable->addAttr(SectionAttr::CreateImplicit(context, TEAM_MEMORY_SECTION));
}

// Such a variable has no initial value, and no target region maps it.
void place_groupprivate(const Decl *declaration) {
  auto *variable = const_cast<Decl *>(declaration);
  ASTContext &context = variable->getASTContext();
  if (variable->hasAttr<OMPAllocateDeclAttr>()) return;
  if (!variable->hasAttr<OMPDeclareTargetDeclAttr>())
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
