#include "passes/front_end/directives.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>

using namespace clang;

namespace {

void visit_all(const Stmt *statement, DirectiveVisitor visit) {
  if (!statement) return;
  const auto *directive = dyn_cast<OMPExecutableDirective>(statement);
  if (!directive) {
    for (const Stmt *part : statement->children()) visit_all(part, visit);
    return;
  }
  visit(directive);
  if (directive->hasAssociatedStmt()) visit_all(directive->getRawStmt(), visit);
}

} // namespace

void each_directive(const Decl *declaration, DirectiveVisitor visit) {
  if (declaration->isTemplated() ||
      declaration->getASTContext().getDiagnostics().hasErrorOccurred())
    return;
  if (const auto *variable = dyn_cast<VarDecl>(declaration)) {
    visit_all(variable->getInit(), visit);
  } else if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
    if (function->doesThisDeclarationHaveABody()) visit_all(function->getBody(), visit);
  } else if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    for (const Decl *member : cast<DeclContext>(declaration)->decls())
      each_directive(member, visit);
  }
}
