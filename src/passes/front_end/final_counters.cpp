// A counter's final value comes from the last time that its loop starts. That need not be in the
// last iteration of the outer loops, as a loop between them may be empty there. So the new
// expression walks the outer loops backwards until it gets to the counter's loop, mostly at once.
// It uses copies of the counters, as it may run where their names mean the shared originals.
#include "passes/front_end/final_counters.h"

#include "passes/front_end/refusal.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>

#include <optional>

using namespace clang;

namespace {

// The variable or member that `statement` names, if it is a name.
const Decl *named_by(const Stmt *statement) {
  if (const auto *member = dyn_cast<MemberExpr>(statement))
    return isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()) ? member->getMemberDecl()
                                                                      : nullptr;
  const auto *name = dyn_cast<DeclRefExpr>(statement);
  if (!name) return nullptr;
  const auto *capture = dyn_cast<OMPCapturedExprDecl>(name->getDecl());
  if (capture && capture->hasInit())
    if (const Decl *member = named_by(capture->getInit()->IgnoreParenImpCasts())) return member;
  return name->getDecl()->getCanonicalDecl();
}

bool mentions(const Stmt *statement, const Decl *counter) {
  return statement && (named_by(statement) == counter ||
                       llvm::any_of(statement->children(), [counter](const Stmt *part) {
                         return mentions(part, counter);
                       }));
}

struct Loop {
  const Decl *counter = nullptr;
  QualType type;
  Expr *start = nullptr;
  BinaryOperator *test = nullptr;
  Expr *tested = nullptr, *bound = nullptr; // the sides of `test`
  Expr *step = nullptr;                     // null for ++ and --
  bool subtracts = false, ascends = false;
};

bool is_counter(const Loop &loop, const Expr *value) {
  return named_by(value->IgnoreParenImpCasts()) == loop.counter;
}

bool depends_on(const Loop &loop, const Decl *outer) {
  return mentions(loop.start, outer) || mentions(loop.bound, outer);
}

bool read_start(Loop &loop, Stmt *init) {
  if (auto *declaration = dyn_cast<DeclStmt>(init))
    loop.start = cast<VarDecl>(declaration->getSingleDecl())->getInit();
  else if (auto *assignment = dyn_cast<BinaryOperator>(cast<Expr>(init)->IgnoreParenImpCasts()))
    loop.start = assignment->getRHS();
  return loop.start != nullptr;
}

bool read_step(Loop &loop, Expr *increment) {
  if (const auto *unary = dyn_cast<UnaryOperator>(increment)) {
    loop.subtracts = unary->isDecrementOp();
    return true;
  }
  const auto *sum = dyn_cast<BinaryOperator>(increment);
  if (sum && sum->getOpcode() == BO_Assign)
    sum = dyn_cast<BinaryOperator>(sum->getRHS()->IgnoreParenImpCasts());
  if (!sum) return false;
  // Without its conversions, a negative step stays negative beside an unsigned counter.
  loop.step = is_counter(loop, sum->getLHS()) ? sum->getRHS() : sum->getLHS();
  for (ImplicitCastExpr *conversion; (conversion = dyn_cast<ImplicitCastExpr>(loop.step)) &&
                                     conversion->getCastKind() == CK_IntegralCast;)
    loop.step = conversion->getSubExpr();
  loop.subtracts = sum->getOpcode() == BO_Sub || sum->getOpcode() == BO_SubAssign;
  return true;
}

bool read_test(Loop &loop, Expr *condition) {
  loop.test = dyn_cast<BinaryOperator>(condition);
  if (!loop.test || loop.test->getLHS()->getType()->isFloatingType()) return false;
  const bool is_left = is_counter(loop, loop.test->getLHS());
  loop.tested = is_left ? loop.test->getLHS() : loop.test->getRHS();
  loop.bound = is_left ? loop.test->getRHS() : loop.test->getLHS();
  if (loop.test->isRelationalOp()) {
    loop.ascends = is_left == (loop.test->getOpcode() == BO_LT || loop.test->getOpcode() == BO_LE);
    return true;
  }
  Expr::EvalResult constant;
  if (loop.step && !loop.step->EvaluateAsInt(constant, loop.counter->getASTContext())) return false;
  loop.ascends = loop.subtracts == (loop.step && constant.Val.getInt().isNegative());
  return true;
}

bool is_integer_or_pointer(QualType type) {
  return type->isIntegerType() || (type->isPointerType() && !type->isVariablyModifiedType());
}

std::optional<Loop> read_loop(Stmt *statement, const Expr *counter) {
  auto *header = dyn_cast<ForStmt>(statement);
  Loop loop{named_by(counter), counter->getType().getUnqualifiedType()};
  if (header && is_integer_or_pointer(loop.type) && read_start(loop, header->getInit()) &&
      read_step(loop, header->getInc()->IgnoreParenImpCasts()) &&
      read_test(loop, header->getCond()->IgnoreParenImpCasts()))
    return loop;
  return std::nullopt;
}

// Writes the expression for one counter. Integers and pointers alike are reckoned in unsigned
// words.
class FinalValue {
  ASTContext &context;
  const SourceLocation place;
  const QualType word;
  llvm::SmallDenseMap<const Decl *, Expr *> copies;
  SmallVector<Expr *> temporaries;
  Expr *is_found = nullptr;
  bool has_failed = false;

  Expr *number(uint64_t value) {
    return IntegerLiteral::Create(context, llvm::APInt(64, value), word, place);
  }

  Expr *convert(Expr *value, QualType type, CastKind kind) {
    return ImplicitCastExpr::Create(context, type, kind, value, nullptr, VK_PRValue, {});
  }

  Expr *load(Expr *variable) { return convert(variable, variable->getType(), CK_LValueToRValue); }

  Expr *to_word(Expr *value) {
    return convert(value, word,
                   value->getType()->isPointerType() ? CK_PointerToIntegral : CK_IntegralCast);
  }

  Expr *from_word(Expr *value, QualType type) {
    return convert(value, type, type->isPointerType() ? CK_IntegralToPointer : CK_IntegralCast);
  }

  Expr *apply(Expr *left, BinaryOperatorKind operation, Expr *right) {
    return BinaryOperator::Create(context, left, right, operation, left->getType(), VK_PRValue,
                                  OK_Ordinary, place, {});
  }

  Expr *store(Expr *variable, Expr *value) { return apply(variable, BO_Assign, value); }

  Stmt *block(ArrayRef<Stmt *> statements) {
    return CompoundStmt::Create(context, statements, {}, place, place);
  }

  Stmt *when(Expr *condition, Stmt *action) {
    return IfStmt::Create(context, place, IfStatementKind::Ordinary, nullptr, nullptr, condition,
                          place, place, action);
  }

  // `(word)"" & 0`, which clang cannot fold. It takes a literal with a constant value never to
  // change.
  Expr *opaque_zero() {
    Expr *text = StringLiteral::Create(context, "", StringLiteralKind::Ordinary, /*Pascal=*/false,
                                       context.getStringLiteralArrayType(context.CharTy, 0), place);
    Expr *address =
        convert(text, context.getArrayDecayedType(text->getType()), CK_ArrayToPointerDecay);
    return apply(to_word(address), BO_And, number(0));
  }

  // A declared variable would not do: one function may hold the code of this expression twice.
  Expr *temporary(QualType type) {
    auto *storage = new (context)
        CompoundLiteralExpr(place, context.getTrivialTypeSourceInfo(type), type, VK_LValue,
                            from_word(opaque_zero(), type), /*fileScope=*/false);
    return temporaries.emplace_back(
        new (context) OpaqueValueExpr(place, type, VK_LValue, OK_Ordinary, storage));
  }

  // `value`, reading the copies instead of the counters.
  Expr *on_copies(Expr *value) {
    if (llvm::none_of(copies, [value](const auto &copy) { return mentions(value, copy.first); }))
      return value;
    value = value->IgnoreParens();
    if (Expr *copy = copies.lookup(named_by(value))) return copy;
    const QualType type = value->getType();
    const ExprValueKind kind = value->getValueKind();
    if (auto *conversion = dyn_cast<CastExpr>(value); conversion && conversion->path_empty())
      return ImplicitCastExpr::Create(context, type, conversion->getCastKind(),
                                      on_copies(conversion->getSubExpr()), nullptr, kind, {});
    if (auto *unary = dyn_cast<UnaryOperator>(value))
      return UnaryOperator::Create(context, on_copies(unary->getSubExpr()), unary->getOpcode(),
                                   type, kind, OK_Ordinary, place, unary->canOverflow(), {});
    if (auto *binary = dyn_cast<BinaryOperator>(value); binary && !binary->isAssignmentOp())
      return BinaryOperator::Create(context, on_copies(binary->getLHS()),
                                    on_copies(binary->getRHS()), binary->getOpcode(), type, kind,
                                    OK_Ordinary, place, {});
    has_failed = true;
    return value;
  }

  // The size of a step, whichever way it goes.
  Expr *stride(const Loop &loop) {
    Expr *size = loop.step ? to_word(on_copies(loop.step)) : number(1);
    if (loop.subtracts == loop.ascends) size = apply(number(0), BO_Sub, size);
    if (!loop.type->isPointerType()) return size;
    const CharUnits element = context.getTypeSizeInChars(loop.type->getPointeeType());
    return apply(size, BO_Mul, number(element.getQuantity()));
  }

  // The number of iterations, while the copy is at the start and passes the test.
  Expr *iterations(const Loop &loop) {
    Expr *from = to_word(on_copies(loop.tested)), *to = to_word(on_copies(loop.bound));
    Expr *distance = loop.ascends ? apply(to, BO_Sub, from) : apply(from, BO_Sub, to);
    if (loop.test->getOpcode() != BO_LE && loop.test->getOpcode() != BO_GE)
      distance = apply(distance, BO_Sub, number(1));
    return apply(apply(distance, BO_Div, stride(loop)), BO_Add, number(1));
  }

  Expr *move(const Loop &loop, bool upwards, Expr *distance) {
    Expr *copy = copies[loop.counter];
    Expr *moved = apply(to_word(load(copy)), upwards ? BO_Add : BO_Sub, distance);
    return store(copy, from_word(moved, loop.type));
  }

  //   copy = start;
  //   if (test) left = iterations, copy += left * step;
  //   for (; left; left--) { copy -= step; the inner loops; if (is_found) break; }
  // The innermost sets is_found instead of the third line.
  Stmt *search(ArrayRef<Loop> loops) {
    const Loop &loop = loops.front();
    Expr *left = temporary(word);
    Stmt *begin = store(copies[loop.counter], on_copies(loop.start));
    Stmt *finish = when(on_copies(loop.test),
                        block({store(left, iterations(loop)),
                               move(loop, loop.ascends, apply(load(left), BO_Mul, stride(loop)))}));
    if (loops.size() == 1) return block({begin, finish, store(is_found, number(1))});
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the context owns every node
    Stmt *body = block({move(loop, !loop.ascends, stride(loop)), search(loops.drop_front()),
                        when(load(is_found), new (context) BreakStmt(place))});
    Expr *count_down = store(left, apply(load(left), BO_Sub, number(1)));
    // Without a line, or host/last_value.c would take it for the construct's own loop.
    Stmt *walk =
        new (context) ForStmt(context, nullptr, load(left), nullptr, count_down, body, {}, {}, {});
    return block({begin, finish, walk});
  }

public:
  FinalValue(ASTContext &owner, SourceLocation at)
      : context(owner), place(at), word(owner.UnsignedLongLongTy) {}

  // For the last of `loops`. Null if a bound uses a counter in more than arithmetic.
  Expr *write(ArrayRef<Loop> loops) {
    is_found = temporary(word);
    for (const Loop &loop : loops) copies[loop.counter] = temporary(loop.type);
    Stmt *steps = block({search(loops), new (context) NullStmt(place)});
    SmallVector<Expr *> parts = temporaries;
    parts.push_back(new (context)
                        StmtExpr(cast<CompoundStmt>(steps), context.VoidTy, place, place, 0));
    // A sum, as host/last_value.c tells a counter from a private copy by its computed value.
    Expr *result = apply(to_word(load(copies[loops.back().counter])), BO_Add, number(0));
    parts.push_back(from_word(result, loops.back().type));
    if (has_failed) return nullptr;
    return PseudoObjectExpr::Create(context, parts.back(), parts, parts.size() - 1);
  }
};

// The loop at `depth`, after those around it that decide when it last starts, and with what bounds.
// Empty if one of them cannot be read.
SmallVector<Loop> deciding_loops(OMPLoopDirective *directive, unsigned depth) {
  SmallVector<Stmt *> nest;
  OMPLoopDirective::doForAllLoops(directive->getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
                                  depth + 1, [&nest](unsigned, Stmt *loop) {
                                    nest.push_back(loop);
                                    return false;
                                  });
  SmallVector<Loop> loops;
  for (size_t level = nest.size(); level--;) {
    const Expr *counter = directive->counters()[level];
    const auto uses_it = [counter](const Loop &inner) {
      return depends_on(inner, named_by(counter));
    };
    if (!directive->finals_conditions()[level] && llvm::none_of(loops, uses_it)) continue;
    const std::optional<Loop> loop = read_loop(nest[level], counter);
    if (!loop) return {};
    loops.insert(loops.begin(), *loop);
  }
  return loops;
}

// `simd` and `loop` need no clause to hand out a counter that was declared before them.
bool is_handed_out(const OMPLoopDirective *directive, const Decl *counter) {
  for (const OMPClause *clause : directive->clauses())
    if (llvm::any_of(clause->children(),
                     [counter](const Stmt *item) { return mentions(item, counter); })) {
      if (isa<OMPLastprivateClause>(clause)) return true;
      if (isa<OMPPrivateClause>(clause)) return false;
    }
  const OpenMPDirectiveKind kind = directive->getDirectiveKind();
  return (isOpenMPSimdDirective(kind) || isOpenMPGenericLoopDirective(kind)) &&
         counter->getDeclContext() != directive->getInnermostCapturedStmt()->getCapturedDecl();
}

void repair_counter(OMPLoopDirective *directive, unsigned depth) {
  const Decl *counter = named_by(directive->counters()[depth]);
  if (!is_handed_out(directive, counter)) return;
  const SmallVector<Loop> loops = deciding_loops(directive, depth);
  auto *assignment = dyn_cast<BinaryOperator>(directive->finals()[depth]->IgnoreImplicit());
  ASTContext &context = counter->getASTContext();
  Expr *value = assignment && assignment->getOpcode() == BO_Assign && !loops.empty()
                    ? FinalValue(context, directive->getBeginLoc()).write(loops)
                    : nullptr;
  if (!value)
    refuse(context, directive->getBeginLoc(),
           "clang would leave a wrong value in '" + cast<NamedDecl>(counter)->getName() +
               "', whose loop depends on an outer counter. Declare it in its `for` statement, "
               "collapse fewer loops, or use integer counters with bounds like `a * i + b`.");
  assignment->setRHS(value);
}

// clang pads such a nest to a rectangle, and copies out from the thread that had the last of the
// padding.
void refuse_other_last_values(const OMPLoopDirective *directive) {
  for (const auto *clause : directive->getClausesOfKind<OMPLastprivateClause>())
    for (const Stmt *item : clause->children()) {
      const auto *name = dyn_cast_or_null<NamedDecl>(named_by(cast<Expr>(item)->IgnoreParens()));
      const auto is_it = [name](const Expr *counter) { return named_by(counter) == name; };
      if (!name || clause->getKind() == OMPC_LASTPRIVATE_conditional ||
          llvm::any_of(directive->counters(), is_it))
        continue;
      refuse(name->getASTContext(), directive->getBeginLoc(),
             "clang would leave a wrong value in '" + name->getName() +
                 "', because one collapsed loop depends on another's counter. Collapse fewer "
                 "loops, or assign a shared variable in the last iteration.");
    }
}

} // namespace

void repair_final_counters(OMPLoopDirective *nest) {
  const OpenMPDirectiveKind kind = nest->getDirectiveKind();
  const bool has_one_thread = kind == llvm::omp::OMPD_simd || kind == llvm::omp::OMPD_target_simd;
  for (unsigned depth = 1; depth < nest->getLoopsNumber(); depth++) {
    if (!nest->finals_conditions()[depth]) continue;
    if (!has_one_thread) refuse_other_last_values(nest);
    repair_counter(nest, depth);
  }
}
