#include "openmp/variants/terms.h"

static int64_t with_sign(uint64_t value, unsigned bits) {
  return (int64_t)(value << (-bits & 63)) >> (-bits & 63);
}

// The kernel may compute a value only where that is defined, so any result will do elsewhere.
static uint64_t divide(TermStepKind kind, uint64_t a, uint64_t b, unsigned bits) {
  if (!b) return 0;
  if (kind == STEP_DIVIDE) return a / b;
  if (kind == STEP_REMAINDER) return a % b;
  int64_t divisor = with_sign(b, bits);
  uint64_t quotient = divisor == -1 ? -a : (uint64_t)(with_sign(a, bits) / divisor);
  return kind == STEP_DIVIDE_SIGNED ? quotient : a - quotient * b;
}

static uint64_t compute(const TermStep *step, const uint64_t *values, const Launch *launch) {
  if (step->kind == STEP_CONSTANT) return step->constant;
  if (step->kind == STEP_ARGUMENT) return *(const uint64_t *)launch->arguments[step->constant];
  if (step->kind == STEP_TEAM_SIZE) return launch->threads[0];
  uint64_t a = values[step->a], b = values[step->b];
  unsigned bits = step->operand_bits;
  switch (step->kind) {
  case STEP_COPY: return a;
  case STEP_EXTEND_SIGN: return (uint64_t)with_sign(a, bits);
  case STEP_ADD: return a + b;
  case STEP_SUBTRACT: return a - b;
  case STEP_MULTIPLY: return a * b;
  case STEP_AND: return a & b;
  case STEP_OR: return a | b;
  case STEP_XOR: return a ^ b;
  case STEP_SHIFT_LEFT: return a << (b & 63);
  case STEP_SHIFT_RIGHT: return a >> (b & 63);
  case STEP_SHIFT_RIGHT_SIGNED: return (uint64_t)(with_sign(a, bits) >> (b & 63));
  case STEP_IS_EQUAL: return a == b;
  case STEP_IS_LESS: return a < b;
  case STEP_IS_LESS_SIGNED: return with_sign(a, bits) < with_sign(b, bits);
  case STEP_SELECT: return a ? b : values[step->c];
  default: return divide(step->kind, a, b, bits);
  }
}

uint64_t terms_compute(const TermStep *step, const uint64_t *values, const Launch *launch) {
  return compute(step, values, launch) & UINT64_MAX >> (-step->bits & 63);
}

static bool pass_reciprocal(uint64_t divisor, uint64_t precision, VariantNeeds *needs) {
  if (needs->argument_count == 2 * MOST_RECIPROCALS || precision > 64) return false;
  if ((divisor - 1) >> MIN(precision, 63)) return false;
  unsigned shift = divisor == 1 ? precision == 63 : 64 - (unsigned)__builtin_clzll(divisor - 1);
  needs->arguments[needs->argument_count++] =
      (uint64_t)(((unsigned __int128)1 << (precision + shift)) / divisor) + 1;
  needs->arguments[needs->argument_count++] = shift;
  return true;
}

static bool meet(const TermStep *step, const uint64_t *values, const Launch *launch,
                 const Plan *plan, VariantNeeds *needs) {
  uint64_t a = values[step->a], b = values[step->b];
  size_t first_result = launch->argument_count - plan->results.count;
  switch (step->kind) {
  case STEP_REQUIRE: return a;
  case STEP_REQUIRE_DISTINCT:
    return !(a & ((1u << first_result) - 1)) &&
           map_results_are_distinct(plan, a >> first_result, b >> first_result);
  case STEP_COVER:
    needs->covered = MAX(needs->covered, a);
    needs->cover = (Cover)step->constant;
    return a && step->constant <= COVER_IN_TURN;
  case STEP_WARPS: needs->warps = (Warps)step->constant; return step->constant <= WARPS_FOR_RUNS;
  case STEP_PASS_RECIPROCAL:
    return step->constant == launch->argument_count + needs->argument_count &&
           pass_reciprocal(a, b, needs);
  case STEP_GUESS_COUNT: return needs->guesses_count = true;
  default: return false;
  }
}

bool terms_hold(const Terms *terms, const Launch *launch, const Plan *plan, VariantNeeds *needs) {
  uint64_t values[MOST_STEPS + 1];
  values[0] = needs->covered = needs->argument_count = 0;
  needs->guesses_count = false;
  needs->warps = NO_WARPS;
  for (size_t i = 0; i < terms->count; i++) {
    const TermStep *step = &terms->items[i];
    if (step->kind == STEP_ARGUMENT && step->constant >= launch->argument_count) return false;
    if (step->kind < STEP_REQUIRE)
      values[i] = terms_compute(step, values, launch);
    else if (!meet(step, values, launch, plan, needs))
      return false;
  }
  return true;
}
