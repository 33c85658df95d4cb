#include "flang/sharing.h"

#include "flang/builder/imports.h"
#include "flang/dialect.h"
#include "passes/bridge.h"

#include <flang/Evaluate/fold.h>
#include <flang/Frontend/CompilerInstance.h>
#include <flang/Parser/parsing.h>
#include <flang/Parser/tools.h>
#include <flang/Semantics/openmp-directive-sets.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>
#include <mlir/Target/LLVMIR/Import.h>

using namespace Fortran::parser;
using Fortran::semantics::Scope;
using Fortran::semantics::SubprogramDetails;
using Fortran::semantics::Symbol;
using Directive = OmpDirectiveSpecification;
using Flag = Symbol::Flag;

namespace {

Fortran::frontend::CompilerInstance *flang;
std::vector<Directive *> directives;

// The parse tree

// flang's own walk also enters statements and expressions, and takes far longer to compile.
struct Walk {
  template <typename T> static void visit(std::list<T> &nodes) {
    for (T &node : nodes) visit(node);
  }
  template <typename T> static void visit(std::optional<T> &node) {
    if (node) visit(*node);
  }
  template <typename T> static void visit(Fortran::common::Indirection<T> &node) {
    visit(node.value());
  }
  template <typename T> static void visit(T &node) {
    if constexpr (llvm::is_one_of<T, SpecificationPart, OpenACCConstruct, Expr>::value ||
                  std::is_base_of_v<OmpEndDirective, T>)
      return;
    else if constexpr (std::is_base_of_v<Directive, T>)
      directives.push_back(&node);
    else if constexpr (UnionTrait<T>)
      std::visit([](auto &choice) { visit(choice); }, node.u);
    else if constexpr (TupleTrait<T>)
      std::apply([](auto &...parts) { (visit(parts), ...); }, node.t);
    else if constexpr (WrapperTrait<T>)
      visit(node.v);
  }
};

bool starts_on(CharBlock source, unsigned line) {
  auto ends = flang->getAllCookedSources().GetSourcePositionRange(source);
  return ends && static_cast<unsigned>(ends->first.line) == line;
}

// The directive must have some.
std::list<OmpClause> &clauses_of(Directive &directive) {
  return const_cast<OmpClauseList &>(directive.Clauses()).v;
}

template <typename Clause, typename Test> bool has_clause(const Directive &directive, Test test) {
  return llvm::any_of(directive.Clauses().v, [&](const OmpClause &each) {
    const auto *clause = std::get_if<Clause>(&each.u);
    return clause && test(clause->v);
  });
}

template <typename Test> bool has_directive(unsigned line, Test test) {
  return llvm::any_of(directives, [&](const Directive *directive) {
    return test(*directive) && starts_on(directive->source, line);
  });
}

bool has_part(const Directive &directive, llvm::omp::Directive part) {
  return llvm::is_contained(llvm::omp::getLeafConstructsOrSelf(directive.DirId()), part);
}

// flang's analysis sees only some of the directives that combine `parallel` with others.
bool has_overlooked_parallel(const Directive &directive) {
  return has_part(directive, llvm::omp::OMPD_parallel) &&
         !llvm::omp::topParallelSet.test(directive.DirId());
}

bool asks_for_copies(const OmpDefaultClause &clause) {
  using Sharing = OmpDefaultClause::DataSharingAttribute;
  const auto *sharing = std::get_if<Sharing>(&clause.u);
  return sharing && (*sharing == Sharing::Private || *sharing == Sharing::Firstprivate);
}

Scope &scope_of(const Directive &directive) {
  return flang->getSemanticsContext().FindScope(directive.source);
}

template <typename Test> bool has_scope(const Scope &scope, const Test &test) {
  return test(scope) ||
         llvm::any_of(scope.children(), [&](const Scope &inner) { return has_scope(inner, test); });
}

// Corrections

// On `teams distribute parallel do`, flang gives `default(private)` to the teams alone, whose
// threads then share the copies. A clause that names the variables reaches the threads.
template <typename Clause> void name_default_copies(Directive &directive, Flag flag) {
  std::list<OmpObject> objects;
  for (auto &[name, symbol] : scope_of(directive)) {
    if (!symbol->test(flag) || symbol->test(Flag::OmpExplicit) ||
        symbol->test(Flag::OmpPreDetermined) ||
        scope_of(directive).Contains(symbol->GetUltimate().owner()))
      continue;
    objects.emplace_back(Designator(DataRef(Name{name, &*symbol})));
  }
  if (objects.empty()) return;
  clauses_of(directive).emplace_back(Clause(OmpObjectList(std::move(objects))));
}

void replace_default(Directive &directive) {
  name_default_copies<OmpClause::Private>(directive, Flag::OmpPrivate);
  name_default_copies<OmpClause::Firstprivate>(directive, Flag::OmpFirstPrivate);
  clauses_of(directive).remove_if(
      [](const OmpClause &clause) { return std::holds_alternative<OmpClause::Default>(clause.u); });
}

// Whether all the threads that meet the task share the variable, as far as `region` tells.
bool is_shared_in(const Scope &region, const Scope &task, const Symbol &variable) {
  const Symbol::Flags copies{Flag::OmpPrivate, Flag::OmpFirstPrivate, Flag::OmpLastPrivate,
                             Flag::OmpLinear,  Flag::OmpReduction,    Flag::OmpInReduction};
  if (&task == &region || !region.Contains(task) || region.Contains(variable.GetUltimate().owner()))
    return false;
  for (const Scope *scope = &task.parent(); region.Contains(*scope); scope = &scope->parent()) {
    auto found = scope->find(variable.name());
    if (found != scope->end() && (found->second->flags() & copies).any()) return false;
  }
  return true;
}

// A task copies a variable that no clause names, unless the threads share it. One of a BLOCK inside
// the task has no original to copy, and the lowering crashes.
void correct_task_copies(Scope &scope, const std::vector<const Scope *> &overlooked_regions) {
  for (auto &entry : scope) {
    Symbol &variable = *entry.second;
    if (!variable.test(Flag::OmpImplicit) || !variable.test(Flag::OmpFirstPrivate)) continue;
    auto shares = [&](const Scope *region) { return is_shared_in(*region, scope, variable); };
    if (scope.Contains(variable.GetUltimate().owner()) || llvm::any_of(overlooked_regions, shares))
      variable.flags().reset(Flag::OmpImplicit).reset(Flag::OmpFirstPrivate);
  }
  for (Scope &inner : scope.children()) correct_task_copies(inner, overlooked_regions);
}

void correct() {
  std::vector<const Scope *> overlooked_regions;
  for (Directive *directive : directives) {
    if (has_overlooked_parallel(*directive)) overlooked_regions.push_back(&scope_of(*directive));
    bool has_threads =
        has_overlooked_parallel(*directive) || has_part(*directive, llvm::omp::OMPD_loop);
    if (has_threads && has_part(*directive, llvm::omp::OMPD_teams) &&
        has_clause<OmpClause::Default>(*directive, asks_for_copies))
      replace_default(*directive);
  }
  correct_task_copies(flang->getSemanticsContext().globalScope(), overlooked_regions);
}

// flang offers no hook between its analysis and its lowering, but the lowering starts with this.
mlir::DataLayoutSpecInterface start_lowering(const llvm::DataLayout &layout,
                                             mlir::MLIRContext *context) {
  // Without this option the lowering refuses private and firstprivate on a target construct. The
  // analysis must not see it, or it makes some mapped scalars firstprivate.
  ir_set_option("enable-delayed-privatization-staging", "true");
  Walk::visit(flang->getParsing().parseTree());
  correct();
  return mlir::translateDataLayout(layout, context);
}

// A mangled name ends with a P and the procedure's own, which is in lower case.
bool may_be_called(const Symbol &procedure, llvm::StringRef symbol) {
  if (const std::string *label = procedure.GetBindName()) return symbol == *label;
  return symbol.starts_with("_Q") && symbol.rsplit('P').second == procedure.name().ToString();
}

// Sections in reductions. Like the repairs' lists, a Bound is never freed.

const Bound unknown_bound{};

const Bound *bound_of(const Expr &expression);

template <typename Operation> const Bound *bound_by(const Expr &expression, const char *name) {
  const auto *operation = std::get_if<Operation>(&expression.u);
  if (!operation) return nullptr;
  return new Bound{Bound::BOUND_OPERATION, 0, name, bound_of(std::get<0>(operation->t).value()),
                   bound_of(std::get<1>(operation->t).value())};
}

const Bound *bound_of(const Expr &expression) {
  if (!expression.typedExpr) return &unknown_bound;
  if (auto number = Fortran::evaluate::ToInt64(expression.typedExpr->v))
    return new Bound{Bound::BOUND_NUMBER, *number};
  if (const auto *inner = std::get_if<Expr::Parentheses>(&expression.u))
    return bound_of(inner->v.value());
  if (const auto *name = Unwrap<Name>(expression))
    return new Bound{Bound::BOUND_VARIABLE, 0,
                     strdup(name->symbol->GetUltimate().name().ToString().c_str())};
  if (const Bound *sum = bound_by<Expr::Add>(expression, "arith.addi")) return sum;
  if (const Bound *product = bound_by<Expr::Multiply>(expression, "arith.muli")) return product;
  if (const Bound *quotient = bound_by<Expr::Divide>(expression, "arith.divsi")) return quotient;
  const Bound *difference = bound_by<Expr::Subtract>(expression, "arith.subi");
  return difference ? difference : &unknown_bound;
}

BoundPair range_of(const SectionSubscript &subscript) {
  if (const auto *index = std::get_if<IntExpr>(&subscript.u)) {
    const Bound *only = bound_of(index->thing.value());
    return {only, only};
  }
  const auto &[first, last, step] = std::get<SubscriptTriplet>(subscript.u).t;
  if (step) return {&unknown_bound, &unknown_bound};
  return {first ? bound_of(first->thing.thing.value()) : nullptr,
          last ? bound_of(last->thing.thing.value()) : nullptr};
}

void add_reduced(const Directive &directive, const char *name,
                 std::vector<const Designator *> &items) {
  for (const OmpClause &clause : directive.Clauses().v) {
    const auto *reduction = std::get_if<OmpClause::Reduction>(&clause.u);
    if (!reduction) continue;
    for (const OmpObject &listed : std::get<OmpObjectList>(reduction->v.t).v) {
      const auto *item = std::get_if<Designator>(&listed.u);
      const Symbol *variable = item ? GetLastName(*item).symbol : nullptr;
      if (variable && variable->GetUltimate().name() == name) items.push_back(item);
    }
  }
}

std::vector<const Designator *> reduced_items(unsigned line, const char *name) {
  std::vector<const Designator *> items;
  for (const Directive *directive : directives)
    if (line == ANY_SECTIONS_LINE ? has_part(*directive, llvm::omp::OMPD_sections)
                                  : starts_on(directive->source, line))
      add_reduced(*directive, name, items);
  return items;
}

} // namespace

void correct_sharing_before_lowering(Fortran::frontend::CompilerInstance &compiler) {
  flang = &compiler;
  const Import hook = {"_ZN4mlir19translateDataLayoutERKN4llvm10DataLayoutEPNS_11MLIRContextE",
                       reinterpret_cast<void *>(start_lowering)};
  imports_replace(&hook, 1);
}

bool sharing_has_private_clause(unsigned line, const char *name) {
  auto is_named = [&](const OmpObject &item) {
    const auto *designator = std::get_if<Designator>(&item.u);
    return designator && GetLastName(*designator).ToString() == name;
  };
  return has_directive(line, [&](const Directive &directive) {
    return has_clause<OmpClause::Private>(
        directive, [&](const OmpObjectList &list) { return llvm::any_of(list.v, is_named); });
  });
}

bool sharing_has_ignored_default(unsigned line) {
  return has_directive(line, [](const Directive &directive) {
    return has_overlooked_parallel(directive) &&
           has_clause<OmpClause::Default>(directive, asks_for_copies);
  });
}

bool sharing_reduces_part(unsigned line, const char *name) {
  return llvm::any_of(reduced_items(line, name),
                      [](const Designator *item) { return Unwrap<ArrayElement>(*item); });
}

BoundPair sharing_reduced_range(unsigned line, const char *name, size_t dimension) {
  const std::vector<const Designator *> items = reduced_items(line, name);
  const auto *section = items.size() == 1 ? Unwrap<ArrayElement>(*items[0]) : nullptr;
  if (!section || dimension >= section->PARSED_SUBSCRIPTS.size()) return {};
  return range_of(
      *std::next(section->PARSED_SUBSCRIPTS.begin(), static_cast<ptrdiff_t>(dimension)));
}

bool sharing_has_shared_locality(unsigned line, const char *name) {
  return has_scope(flang->getSemanticsContext().globalScope(), [&](const Scope &scope) {
    auto found = scope.find(CharBlock(name, strlen(name)));
    return found != scope.end() && found->second->test(Flag::LocalityShared) &&
           starts_on(scope.sourceRange(), line);
  });
}

// Procedures of one name must all agree.
bool sharing_is_input(const char *symbol, unsigned place) {
  bool is_known = false;
  auto disagrees = [&](const Scope &scope) {
    const Symbol *procedure = scope.symbol();
    const auto *details = procedure ? procedure->detailsIf<SubprogramDetails>() : nullptr;
    if (!details || details->isFunction() || !may_be_called(*procedure, symbol)) return false;
    is_known = true;
    const auto &arguments = details->dummyArgs();
    return place >= arguments.size() || !arguments[place] ||
           !arguments[place]->attrs().test(Fortran::semantics::Attr::INTENT_IN);
  };
  return !has_scope(flang->getSemanticsContext().globalScope(), disagrees) && is_known;
}
