#include "flang/concurrent/analysis/polynomials.h"

#include "flang/fir.h"

#include <string.h>

static void add_term(Polynomial *sum, Term term) {
  FOR_EACH (each, &sum->terms) {
    if (memcmp(each->powers, term.powers, sizeof term.powers) != 0) continue;
    sum->is_unknown |= __builtin_add_overflow(each->factor, term.factor, &each->factor);
    if (!each->factor) *each = sum->terms.items[--sum->terms.count];
    return;
  }
  if (term.factor) fir_require(VECTOR_PUSH(&sum->terms, term));
}

Polynomial polynomial_constant(int64_t number) {
  Polynomial constant = {0};
  add_term(&constant, (Term){number});
  return constant;
}

Polynomial polynomial_symbol(size_t symbol) {
  if (symbol >= MOST_SYMBOLS) return UNKNOWN_POLYNOMIAL;
  Polynomial polynomial = polynomial_constant(1);
  polynomial.terms.items->powers[symbol] = 1;
  return polynomial;
}

Polynomial polynomial_sum(Polynomial left, Polynomial right) {
  Polynomial sum = {.is_unknown = left.is_unknown || right.is_unknown};
  FOR_EACH (term, &left.terms) add_term(&sum, *term);
  FOR_EACH (term, &right.terms) add_term(&sum, *term);
  return sum;
}

Polynomial polynomial_difference(Polynomial left, Polynomial right) {
  return polynomial_sum(left, polynomial_negation(right));
}

Polynomial polynomial_product(Polynomial left, Polynomial right) {
  Polynomial product = {.is_unknown = left.is_unknown || right.is_unknown};
  FOR_EACH (first, &left.terms) {
    FOR_EACH (second, &right.terms) {
      Term term = *first;
      product.is_unknown |= __builtin_mul_overflow(first->factor, second->factor, &term.factor);
      for (size_t symbol = 0; symbol < MOST_SYMBOLS; symbol++)
        term.powers[symbol] += second->powers[symbol];
      add_term(&product, term);
    }
  }
  return product;
}

Polynomial polynomial_negation(Polynomial polynomial) {
  return polynomial_product(polynomial, polynomial_constant(-1));
}

Polynomial polynomial_slope(Polynomial polynomial, size_t symbol) {
  Polynomial slope = {.is_unknown = polynomial.is_unknown};
  FOR_EACH (each, &polynomial.terms) {
    Term term = *each;
    if (!term.powers[symbol]) continue;
    slope.is_unknown |= --term.powers[symbol] != 0;
    add_term(&slope, term);
  }
  return slope;
}

bool polynomial_has(Polynomial polynomial, size_t symbol) {
  FOR_EACH (term, &polynomial.terms) {
    if (term->powers[symbol]) return true;
  }
  return polynomial.is_unknown;
}

bool polynomial_is_at_least(Polynomial polynomial, int64_t least) {
  for (size_t symbol = 0; symbol < MOST_SYMBOLS; symbol++)
    if (polynomial_has(polynomial, symbol)) return false;
  return (polynomial.terms.count ? polynomial.terms.items->factor : 0) >= least;
}
