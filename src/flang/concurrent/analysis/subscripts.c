// A subscript *tells* an index if it cannot have one value in iterations with two values of that
// index. `i + (j - 1) * n`, with `i = 1:n`, tells j, because a step of j moves it further than all
// of i's values can. Among the iterations with one j, it then tells i.
#include "flang/concurrent/analysis/subscripts.h"

typedef struct {
  Polynomial least, most;
} Range;

typedef struct {
  LoopValues *values;
  bool is_told[MOST_SYMBOLS];
} Proof;

static Range range_of(Polynomial first, Polynomial last, Polynomial step) {
  if (polynomial_is_at_least(step, 1)) return (Range){first, last};
  if (polynomial_is_at_least(polynomial_negation(step), 1)) return (Range){last, first};
  return (Range){UNKNOWN_POLYNOMIAL, UNKNOWN_POLYNOMIAL};
}

static Range range_of_counter(const Symbol *counter) {
  return range_of(counter->first, counter->last, counter->step);
}

// No range of an index is empty, so `i = 1:n` shows that n is not negative.
static bool covers_an_index(const Proof *proof, Polynomial number) {
  for (size_t i = 0; i < proof->values->index_count; i++) {
    const Range range = range_of_counter(&proof->values->symbols.items[i]);
    const Polynomial span = polynomial_difference(range.most, range.least);
    if (polynomial_is_at_least(polynomial_difference(number, span), 0)) return true;
  }
  return false;
}

static bool is_not_negative(const Proof *proof, Polynomial number) {
  if (covers_an_index(proof, number)) return true;
  FOR_EACH (term, &number.terms) {
    if (term->factor < 0) return false;
    for (size_t symbol = 0; symbol < MOST_SYMBOLS; symbol++)
      if (term->powers[symbol] && !covers_an_index(proof, polynomial_symbol(symbol))) return false;
  }
  return !number.is_unknown;
}

// The highest value of `number` over those of a counter.
static Polynomial highest_over(const Proof *proof, Polynomial number, size_t counter) {
  const Range range = range_of_counter(&proof->values->symbols.items[counter]);
  const Polynomial slope = polynomial_slope(number, counter);
  const Polynomial end = is_not_negative(proof, slope)                        ? range.most
                         : is_not_negative(proof, polynomial_negation(slope)) ? range.least
                                                                              : UNKNOWN_POLYNOMIAL;
  const Polynomial distance = polynomial_difference(end, polynomial_symbol(counter));
  return polynomial_sum(number, polynomial_product(slope, distance));
}

// The same over all counters but `index` and those that are told.
static Polynomial highest(const Proof *proof, Polynomial number, size_t index) {
  for (size_t symbol = MIN(proof->values->symbols.count, MOST_SYMBOLS); symbol-- > 0;) {
    if (proof->values->symbols.items[symbol].is_counter && symbol != index &&
        !proof->is_told[symbol] && polynomial_has(number, symbol))
      number = highest_over(proof, number, symbol);
  }
  return number;
}

static Range range_of_selector(const Proof *proof, const Selector *selector, size_t index) {
  const Polynomial first = values_polynomial(proof->values, selector->first);
  Range range = {first, first};
  if (!mlirValueIsNull(selector->last))
    range = range_of(first, values_polynomial(proof->values, selector->last),
                     values_polynomial(proof->values, selector->stride));
  return (Range){polynomial_negation(highest(proof, polynomial_negation(range.least), index)),
                 highest(proof, range.most, index)};
}

// Whether `range`, once it has moved up by `move`, starts above `other`, for any value of `index`.
static bool clears(const Proof *proof, Range range, Polynomial move, Range other, size_t index) {
  const Polynomial gap = polynomial_difference(polynomial_sum(range.least, move), other.most);
  return !polynomial_has(gap, index) &&
         is_not_negative(proof, polynomial_sum(gap, polynomial_constant(-1)));
}

static bool tells(const Proof *proof, const Selector *first, const Selector *second, size_t index) {
  const Range one = range_of_selector(proof, first, index);
  const Range other = range_of_selector(proof, second, index);
  if (polynomial_has(polynomial_difference(one.least, other.least), index)) return false;
  Polynomial move = polynomial_product(polynomial_slope(one.least, index),
                                       proof->values->symbols.items[index].step);
  for (int sign = 0; sign < 2; sign++, move = polynomial_negation(move))
    if (clears(proof, one, move, other, index) && clears(proof, other, move, one, index))
      return true;
  return false;
}

static bool tell_another(Proof *proof, const Path *first, const Path *second) {
  for (size_t index = 0; index < proof->values->index_count; index++) {
    for (size_t i = 0; !proof->is_told[index] && i < MIN(first->count, second->count); i++) {
      if (!tells(proof, &first->items[i], &second->items[i], index)) continue;
      proof->is_told[index] = true;
      return true;
    }
  }
  return false;
}

bool subscripts_keep_apart(LoopValues *values, const Path *first, const Path *second) {
  Proof proof = {values};
  for (size_t told = 0; told < values->index_count; told++)
    if (!tell_another(&proof, first, second)) return false;
  return true;
}
