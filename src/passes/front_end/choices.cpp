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

// `previous` is followed by an equals sign.
void Metadirectives::refuse_selector() const {
  if (is_word(previous, "target_device"))
    refuse(compiler.getASTContext(), previous.getLocation(),
           "clang does not look at the device for `target_device`. Use a `device` selector inside "
           "the target region, or choose between plain directives with an `if` statement.");
  if (is_in_metadirective && is_word(previous, "construct"))
    refuse(compiler.getASTContext(), previous.getLocation(),
           "clang never matches `construct` in a metadirective. Write the directive that fits this "
           "place, or use a `device` selector.");
}

// A directive is a pragma, or an attribute as in [[omp::directive(...)]], which ends where its
// parenthesis closes.
void Metadirectives::watch(const Token &token) {
  if (token.is(tok::annot_pragma_openmp))
    depth = 1;
  else if (token.is(tok::annot_pragma_openmp_end))
    depth = 0;
  else if (token.is(tok::l_paren) && (depth || is_word(previous, "directive")))
    depth++;
  else if (token.is(tok::r_paren) && depth)
    depth--;
  is_in_metadirective = depth && (is_in_metadirective || is_word(token, "metadirective"));
  if (is_in_metadirective) token_places.insert(token.getLocation());
  if (depth > 1 && token.is(tok::equal)) refuse_selector();
  previous = token;
}

void Metadirectives::refuse_run_time_conditions() const {
  const ASTContext &context = compiler.getASTContext();
  for (const auto &selector : parsed_selectors(context))
    selector->anyScoreOrCondition([&](Expr *&condition, bool is_score) {
      if (!is_score && condition && token_places.contains(condition->getBeginLoc()) &&
          !constant_of(context, condition))
        refuse(
            context, condition->getBeginLoc(),
            "clang would take this condition of a metadirective for false, since it is no "
            "constant here. Write each variant as a directive of its own, and choose between "
            "them with an `if` statement (`if constexpr` in a template), or use an `if` clause.");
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
