#include "passes/front_end/directives.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace {

void visit_all(Stmt *statement, DirectiveVisitor visit) {
  if (!statement) return;
  if (auto *lambda = dyn_cast<LambdaExpr>(statement)) {
    each_directive(lambda->getCallOperator(), visit);
    for (Expr *capture : lambda->capture_inits()) visit_all(capture, visit);
  } else if (auto *directive = dyn_cast<OMPExecutableDirective>(statement)) {
    visit(directive);
    if (directive->hasAssociatedStmt()) visit_all(directive->getRawStmt(), visit);
  } else {
    for (Stmt *part : statement->children()) visit_all(part, visit);
  }
}

} // namespace

void each_directive(Decl *declaration, DirectiveVisitor visit) {
  if (declaration->isTemplated() || declaration->isInvalidDecl() ||
      declaration->getASTContext().getDiagnostics().hasErrorOccurred())
    return;
  if (auto *function = dyn_cast<FunctionDecl>(declaration)) {
    if (function->doesThisDeclarationHaveABody()) visit_all(function->getBody(), visit);
    if (auto *constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer *member : constructor->inits())
        visit_all(member->getInit(), visit);
  } else if (auto *variable = dyn_cast<VarDecl>(declaration)) {
    visit_all(variable->getInit(), visit);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(declaration)) {
    for (Decl *member : cast<DeclContext>(declaration)->decls()) each_directive(member, visit);
  }
}
