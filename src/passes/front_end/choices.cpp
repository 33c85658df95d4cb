#include "passes/front_end/choices.h"

#include "passes/front_end/refusal.h"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace {

// Every selector that was parsed is in a private list, which only an explicit instantiation may
// name.
using Selectors = SmallVectorImpl<std::unique_ptr<OMPTraitInfo>>;
const Selectors &parsed_selectors(const ASTContext &context);

template <auto list> struct SelectorAccess {
  friend const Selectors &parsed_selectors(const ASTContext &context) { return context.*list; }
};
template struct SelectorAccess<&ASTContext::OMPTraitInfoVector>;

bool is_word(const Token &token, StringRef word) {
  return token.is(tok::identifier) && token.getIdentifierInfo()->getName() == word;
}

std::optional<llvm::APSInt> constant_of(const ASTContext &context, const Expr *condition) {
  return condition->isValueDependent() ? std::nullopt : condition->getIntegerConstantExpr(context);
}

} // namespace

Metadirectives::Metadirectives(CompilerInstance &current) : compiler(current) {
  compiler.getPreprocessor().setTokenWatcher([this](const Token &token) { watch(token); });
}

void Metadirectives::watch(const Token &token) {
  if (token.isOneOf(tok::annot_pragma_openmp, tok::annot_attr_openmp)) {
    place = Place::at_name;
  } else if (place == Place::at_name && !is_word(token, "begin")) {
    place = is_word(token, "metadirective") ? Place::inside : Place::outside;
  } else if (token.is(tok::annot_pragma_openmp_end)) {
    place = Place::outside;
  }
  if (place != Place::inside) return;
  token_places.insert(token.getLocation());
  if (follows_target_device && token.is(tok::equal))
    refuse(compiler.getASTContext(), token.getLocation(),
           "clang does not look at the device for `target_device` in a metadirective. Write each "
           "variant as a directive of its own, and choose between them with an `if` statement.");
  follows_target_device = is_word(token, "target_device");
}

void Metadirectives::refuse_run_time_conditions() const {
  const ASTContext &context = compiler.getASTContext();
  for (const auto &selector : parsed_selectors(context))
    selector->anyScoreOrCondition([&](Expr *&condition, bool is_score) {
      if (!is_score && condition && token_places.contains(condition->getBeginLoc()) &&
          !constant_of(context, condition))
        refuse(context, condition->getBeginLoc(),
               "clang would take this condition of a metadirective for false, since it is no "
               "constant here. Write each variant as a directive of its own, and choose between "
               "them with an `if` statement, or use an `if` clause.");
      return false;
    });
}

// Before release 22 the clause has no children.
void refuse_conditional_nowait(const ASTContext &context, const OMPExecutableDirective *directive) {
  for (const OMPNowaitClause *clause : directive->getClausesOfKind<OMPNowaitClause>())
    for (const Stmt *condition : clause->children()) {
      if (!condition) continue;
      const auto value = constant_of(context, cast<Expr>(condition));
      if (!value || value->isZero())
        refuse(context, clause->getBeginLoc(),
               "clang ignores the argument of `nowait`. Write the construct with and without a "
               "plain `nowait`, and choose between them with an `if` statement.");
    }
}
