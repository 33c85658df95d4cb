#include "flang/concurrent/analysis/values.h"

#include "base/text.h"
#include "flang/concurrent/loops.h"

#include <string.h>

static MlirValue operand(MlirOperation operation, intptr_t place) {
  return mlirOperationGetOperand(operation, place);
}

// The operations in the loop that may change what `load` reads.
static Operations changes_for(const LoopValues *values, MlirOperation load) {
  Operations changes = {0};
  FOR_EACH (own, &values->accesses) {
    if (!mlirOperationEqual(own->user, load)) continue;
    FOR_EACH (other, &values->accesses) {
      if (other->writes && accesses_may_share_part(own, other))
        fir_require(VECTOR_PUSH(&changes, other->user));
    }
  }
  return changes;
}

// Whether its results depend only on its operands and, for a load, on memory.
static bool is_computation(MlirOperation operation) {
  if (mlirOperationIsNull(operation)) return false;
  return text_starts_with(mlirIdentifierStr(mlirOperationGetName(operation)).data, "arith.") ||
         fir_is(operation, "fir.convert") || fir_is(operation, "fir.load") ||
         fir_is(operation, "fir.box_dims") || fir_is(operation, "fir.shape") ||
         fir_is(operation, "hlfir.designate") || fir_is(operation, "hlfir.no_reassoc");
}

// A load for the loop's bounds reads what a load in the loop would.
static bool leads_to_loop(MlirOperation operation, MlirOperation loop) {
  while (is_computation(operation)) operation = mlirOperationGetNextInBlock(operation);
  return mlirOperationEqual(operation, mlirOperationGetParentOperation(loop));
}

// Values with one key are equal. A load's tells how many changes come before it.
static const char *key_of(const LoopValues *values, MlirValue value) {
  MlirOperation maker = fir_definition(value);
  bool is_load = fir_is(maker, "fir.load");
  if (!is_computation(maker) ||
      (is_load && !fir_is_inside(maker, values->loop) && !leads_to_loop(maker, values->loop)))
    return string_format("%p", value.ptr);
  size_t version = 0;
  const Operations changes = is_load ? changes_for(values, maker) : (Operations){0};
  FOR_EACH (change, &changes) version += fir_comes_before(*change, maker);
  const char *key =
      string_format("%s %td %zu %s %s %s(", mlirIdentifierStr(mlirOperationGetName(maker)).data,
                    mlirOpResultGetResultNumber(value), version, fir_attribute(maker, "value"),
                    fir_attribute(maker, "predicate"), fir_attribute(maker, "component"));
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(maker); i++)
    key = string_format("%s%s,", key, key_of(values, operand(maker, i)));
  return string_format("%s)", key);
}

bool values_are_equal(const LoopValues *values, MlirValue first, MlirValue second) {
  return strcmp(key_of(values, first), key_of(values, second)) == 0;
}

static MlirOperation owner_of(MlirValue value) {
  return mlirValueIsAOpResult(value)
             ? fir_definition(value)
             : mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
}

static bool is_invariant(const LoopValues *values, MlirValue value) {
  MlirOperation owner = owner_of(value);
  if (!mlirOperationEqual(owner, values->loop) && !fir_is_inside(owner, values->loop)) return true;
  if (!is_computation(fir_definition(value)) ||
      (fir_is(owner, "fir.load") && changes_for(values, owner).count))
    return false;
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(owner); i++)
    if (!is_invariant(values, operand(owner, i))) return false;
  return true;
}

static Polynomial symbol_for(LoopValues *values, Symbol symbol) {
  FOR_EACH (known, &values->symbols) {
    if (strcmp(known->key, symbol.key) == 0)
      return polynomial_symbol((size_t)(known - values->symbols.items));
  }
  fir_require(VECTOR_PUSH(&values->symbols, symbol));
  return polynomial_symbol(values->symbols.count - 1);
}

// A fir.do_loop's second argument is its counter too, in the variable's type.
static Symbol counter_of(LoopValues *values, MlirValue argument) {
  MlirOperation loop = owner_of(argument);
  Polynomial bounds[LOOP_STEP + 1];
  for (unsigned which = LOOP_LOWER; which <= LOOP_STEP; which++) {
    intptr_t dimension = fir_is(loop, "fir.do_loop") ? 0 : mlirBlockArgumentGetArgNumber(argument);
    bounds[which] = values_polynomial(values, fir_group(loop, which).items[dimension]);
  }
  return (Symbol){key_of(values, argument), true, bounds[LOOP_LOWER], bounds[LOOP_UPPER],
                  bounds[LOOP_STEP]};
}

static bool is_counter(MlirValue value, MlirOperation loop) {
  MlirOperation owner = owner_of(value);
  if (mlirValueIsAOpResult(value) ||
      !(mlirOperationEqual(owner, loop) || fir_is_inside(owner, loop)))
    return false;
  size_t place = (size_t)mlirBlockArgumentGetArgNumber(value);
  return fir_is(owner, "fir.do_loop") ? place <= 1
                                      : fir_is(owner, "fir.do_concurrent.loop") &&
                                            place < fir_group(owner, LOOP_LOWER).count;
}

// Every way through a body with branches starts with its first block.
static bool starts_body_of(MlirOperation operation, MlirOperation later) {
  MlirOperation body = mlirOperationGetParentOperation(operation);
  return fir_is(body, "scf.execute_region") && fir_is_inside(later, body) &&
         mlirBlockEqual(mlirOperationGetBlock(operation), fir_body(body));
}

// The value that the variable was last given on every way to `load`; null if there is no such one.
static MlirValue assigned_value(const LoopValues *values, MlirOperation load) {
  const Operations changes = changes_for(values, load);
  MlirOperation last = {0};
  FOR_EACH (change, &changes) {
    if (fir_comes_before(*change, load) &&
        (mlirOperationIsNull(last) || fir_comes_before(last, *change)))
      last = *change;
  }
  if (!is_assignment(last) || !mlirValueEqual(operand(last, 1), operand(load, 0)))
    return (MlirValue){0};
  if (changes.count == 1 && starts_body_of(last, load)) return operand(last, 0);
  MlirOperation holder = fir_holder_in(mlirOperationGetBlock(last), load);
  FOR_EACH (change, &changes) {
    if (mlirOperationIsNull(holder) || fir_is_inside(*change, holder)) return (MlirValue){0};
  }
  return operand(last, 0);
}

static bool is_whole_number(MlirValue value) {
  const char *type = fir_type_of(value);
  return *type == 'i' && strcmp(type, "i1") != 0;
}

static Polynomial work_out(LoopValues *values, MlirValue value) {
  if (mlirValueIsNull(value) || !is_whole_number(value)) return UNKNOWN_POLYNOMIAL;
  if (is_counter(value, values->loop)) return symbol_for(values, counter_of(values, value));
  MlirOperation maker = fir_definition(value);
  if (fir_is(maker, "arith.constant"))
    return polynomial_constant(strtoll(fir_attribute(maker, "value"), NULL, 10));
  if ((fir_is(maker, "fir.convert") || fir_is(maker, "hlfir.no_reassoc")) &&
      is_whole_number(operand(maker, 0)))
    return values_polynomial(values, operand(maker, 0));
  Polynomial (*combine)(Polynomial, Polynomial) = fir_is(maker, "arith.addi") ? polynomial_sum
                                                  : fir_is(maker, "arith.subi")
                                                      ? polynomial_difference
                                                  : fir_is(maker, "arith.muli") ? polynomial_product
                                                                                : NULL;
  if (combine)
    return combine(values_polynomial(values, operand(maker, 0)),
                   values_polynomial(values, operand(maker, 1)));
  if (is_invariant(values, value)) return symbol_for(values, (Symbol){key_of(values, value)});
  if (!fir_is(maker, "fir.load")) return UNKNOWN_POLYNOMIAL;
  return values_polynomial(values, assigned_value(values, maker));
}

Polynomial values_polynomial(LoopValues *values, MlirValue value) {
  FOR_EACH (known, &values->known) {
    if (known->value.ptr == value.ptr) return known->polynomial;
  }
  const KnownValue known = {value, work_out(values, value)};
  fir_require(VECTOR_PUSH(&values->known, known));
  return known.polynomial;
}

LoopValues values_start(MlirOperation loop) {
  LoopValues values = {loop, accesses_in(loop), .index_count = fir_group(loop, LOOP_LOWER).count};
  for (size_t i = 0; i < values.index_count; i++)
    symbol_for(&values,
               (Symbol){key_of(&values, mlirBlockGetArgument(fir_body(loop), (intptr_t)i))});
  for (size_t i = 0; i < values.index_count; i++) {
    const Symbol index = counter_of(&values, mlirBlockGetArgument(fir_body(loop), (intptr_t)i));
    values.symbols.items[i] = index;
  }
  return values;
}
