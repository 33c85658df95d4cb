#include "passes/front_end/private_globals.h"

#include "passes/front_end/refusal.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>

using namespace clang;

namespace {

// The variable of a clause's item, which may be an element or a section of it.
const VarDecl *global_of(const Stmt *item) {
  while (item && !isa<DeclRefExpr>(item) && !item->children().empty()) item = *item->child_begin();
  const auto *name = dyn_cast_or_null<DeclRefExpr>(item);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasGlobalStorage() && variable->hasLinkage() ? variable : nullptr;
}

const Stmt *body_of(const Stmt *statement) {
  const auto *directive = dyn_cast<OMPExecutableDirective>(statement);
  return directive && directive->hasAssociatedStmt() ? directive->getRawStmt() : nullptr;
}

// A use that reaches the copy is marked as referring to a capture.
bool may_write_original(const Stmt *statement, const VarDecl *global) {
  if (!statement || isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(statement)) return false;
  if (const auto *name = dyn_cast<DeclRefExpr>(statement))
    return name->getDecl()->getCanonicalDecl() == global->getCanonicalDecl() &&
           !name->refersToEnclosingVariableOrCapture() && !global->getType().isConstQualified();
  const auto *read = dyn_cast<ImplicitCastExpr>(statement);
  if (read && read->getCastKind() == CK_LValueToRValue &&
      isa<DeclRefExpr>(read->getSubExpr()->IgnoreParens()))
    return false;
  if (isa<OMPExecutableDirective>(statement)) return may_write_original(body_of(statement), global);
  return llvm::any_of(statement->children(),
                      [global](const Stmt *part) { return may_write_original(part, global); });
}

[[noreturn]] void refuse_global(const OMPClause *clause, const VarDecl *global) {
  refuse(global->getASTContext(), clause->getBeginLoc(),
         "clang would let all threads write to the global '" + global->getName() +
             "' itself, and not to their copies. Give the clause a local variable, or define this "
             "function outside the `declare target` directives.");
}

void examine_clauses(const OMPExecutableDirective *directive) {
  for (const OMPClause *clause : directive->clauses()) {
    if (clause->isImplicit() || !isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
                                     OMPReductionClause, OMPLinearClause>(clause))
      continue;
    for (const Stmt *item : clause->children()) {
      const VarDecl *global = global_of(item);
      if (global && may_write_original(body_of(directive), global)) refuse_global(clause, global);
    }
  }
}

void examine(const Stmt *statement) {
  if (!statement) return;
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement)) {
    examine_clauses(directive);
    examine(body_of(directive));
    return;
  }
  for (const Stmt *part : statement->children()) examine(part);
}

} // namespace

void refuse_private_globals(const Decl *declaration) {
  if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
    if (function->doesThisDeclarationHaveABody() && !function->isTemplated() &&
        function->hasAttr<OMPDeclareTargetDeclAttr>())
      examine(function->getBody());
  } else if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    for (const Decl *member : cast<DeclContext>(declaration)->decls())
      refuse_private_globals(member);
  }
}
