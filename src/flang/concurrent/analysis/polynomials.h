// Sums of products of whole numbers, of which some are known only as numbered symbols.
#pragma once

#include "base/vector.h"

enum { MOST_SYMBOLS = 48 };

typedef struct {
  int64_t factor;
  uint8_t powers[MOST_SYMBOLS];
} Term;

typedef struct {
  VECTOR(Term) terms; // no two have the same powers, and no factor is 0
  bool is_unknown;    // and so is all that is computed from it
} Polynomial;

#define UNKNOWN_POLYNOMIAL ((Polynomial){.is_unknown = true})

Polynomial polynomial_constant(int64_t number);
Polynomial polynomial_symbol(size_t symbol);
Polynomial polynomial_sum(Polynomial left, Polynomial right);
Polynomial polynomial_difference(Polynomial left, Polynomial right);
Polynomial polynomial_product(Polynomial left, Polynomial right);
Polynomial polynomial_negation(Polynomial polynomial);
// What it grows by when the symbol grows by 1. Unknown if that depends on the symbol.
Polynomial polynomial_slope(Polynomial polynomial, size_t symbol);

// Whether it may depend on the symbol.
bool polynomial_has(Polynomial polynomial, size_t symbol);
// Whether it is a constant of at least `least`.
bool polynomial_is_at_least(Polynomial polynomial, int64_t least);
