// Reduces only the section or the element that a clause names. flang gives each thread a copy of
// the whole array, and combines all of that into the original, of which only a part may be mapped.
// A section keeps the array's subscripts, so the construct's statements stay as they are.
//
//   omp.parallel reduction(@add_1000xi32 %a -> %own) { hlfir.designate (fir.load %own) (%i) }
// becomes
//   %section = a descriptor of a(2:5), with a lower bound of 2
//   omp.parallel reduction(@add_4xi32 %section -> %own) { hlfir.designate (fir.load %own) (%i) }
//
// A construct that uses the array without subscripts is left alone. Where more is reduced than the
// clause names, the rest of the original is not touched, and a combined target construct maps the
// whole array.
#include "base/text.h"
#include "flang/build.h"
#include "flang/concurrent/analysis/callees.h"
#include "flang/items.h"
#include "flang/reductions/clause.h"
#include "flang/reductions/recipes.h"
#include "flang/reductions/section_bounds.h"
#include "flang/reductions/untouched_elements.h"
#include "flang/sharing.h"

#include <string.h>

enum { DESIGNATOR_SUBSCRIPTS = 2 };

// All that depends on the type of one directive's copies. A combined one has several reductions.
typedef struct {
  VECTOR(Reduction) reductions;
  Operands copies;      // descriptors and their addresses
  Operations inquiries; // about the bounds
  const char *name;
} Uses;

static bool add_reduction(Uses *uses, Reduction reduction);
static bool add_copy(Uses *uses, MlirValue copy);

static bool add_use(Uses *uses, MlirValue copy, MlirOperation user) {
  if (fir_is(user, "hlfir.declare")) uses->name = variable_name(user);
  if (fir_is(user, "hlfir.declare") || fir_is(user, "fir.load")) {
    for (intptr_t i = 0; i < mlirOperationGetNumResults(user); i++)
      if (!add_copy(uses, mlirOperationGetResult(user, i))) return false;
    return true;
  }
  if (fir_is(user, "fir.box_dims")) {
    fir_require(VECTOR_PUSH(&uses->inquiries, user));
    return true;
  }
  const Operands variables = reduction_variables(user);
  FOR_EACH (variable, &variables) {
    if (mlirValueEqual(*variable, copy))
      return reduction_line(user) == reduction_line(uses->reductions.items->construct) &&
             add_reduction(uses, (Reduction){user, (size_t)(variable - variables.items)});
  }
  return fir_is(user, "hlfir.designate") && fir_group(user, DESIGNATOR_SUBSCRIPTS).count;
}

// These return false at a use that needs the whole array.
static bool add_copy(Uses *uses, MlirValue copy) {
  fir_require(VECTOR_PUSH(&uses->copies, copy));
  EACH_USE (use, copy)
    if (!add_use(uses, copy, mlirOpOperandGetOwner(use))) return false;
  return true;
}

static bool add_reduction(Uses *uses, Reduction reduction) {
  fir_require(VECTOR_PUSH(&uses->reductions, reduction));
  const Operations sections = fir_find(reduction.construct, "omp.section");
  FOR_EACH (section, &sections) {
    if (mlirOperationEqual(mlirOperationGetParentOperation(*section), reduction.construct) &&
        !add_copy(uses, reduction_copy_in(reduction, *section)))
      return false;
  }
  return add_copy(uses, reduction_copy_in(reduction, reduction.construct));
}

// The loop constructs of a composite one hold nothing but each other.
static MlirOperation place_before(MlirOperation construct) {
  MlirOperation outer = mlirOperationGetParentOperation(construct);
  bool wraps = fir_is(outer, "omp.distribute") || fir_is(outer, "omp.wsloop");
  return wraps ? place_before(outer) : construct;
}

// Returns a descriptor whose type has the extents that are constants.
static MlirValue build_section(MlirOperation place, const char *name, MlirValue array,
                               const char *element, size_t rank) {
  Operands operands = {0}, firsts = {0}, extents = {0};
  const char *shape = "", *triplets = "";
  MlirValue one = build_constant(1, "index");
  fir_require(VECTOR_PUSH(&operands, array));
  for (size_t d = 0; d < rank; d++) {
    const SectionRange range = section_build_range(place, name, array, d);
    MlirValue extent =
        build_binary("arith.addi", build_binary("arith.subi", range.last, range.first), one);
    const Operands triplet = OPERANDS(range.first, range.last, one);
    FOR_EACH (part, &triplet) fir_require(VECTOR_PUSH(&operands, *part));
    fir_require(VECTOR_PUSH(&firsts, range.first));
    fir_require(
        VECTOR_PUSH(&extents, build_binary("arith.maxsi", extent, build_constant(0, "index"))));
    shape = range.extent < 0 ? string_format("%s?x", shape)
                             : string_format("%s%jdx", shape, (intmax_t)range.extent);
    triplets = string_format("%s%strue", triplets, d ? ", " : "");
  }
  fir_require(VECTOR_PUSH(&operands,
                          build("fir.shape", string_format("!fir.shape<%zu>", rank), extents, "")));
  const char *type = string_format("!fir.box<!fir.array<%s%s>>", shape, element);
  MlirValue section = build("hlfir.designate", type, operands,
                            string_format("is_triplet = array<i1: %s>, operandSegmentSizes = "
                                          "array<i32: 1, 0, %zu, 0, 1, 0>",
                                          triplets, 3 * rank));
  MlirValue shift = build("fir.shift", string_format("!fir.shift<%zu>", rank), firsts, "");
  return build("fir.rebox", type, OPERANDS(section, shift),
               "operandSegmentSizes = array<i32: 1, 1, 0>");
}

// A copy of a constant size need not be on the heap, so the array's may be the better one.
static void use_section(const Uses *uses, MlirValue array, MlirValue section, const char *whole) {
  const char *descriptor = fir_type_of(section), *type = fir_type_inside(descriptor);
  const char *recipe =
      recipe_add_for_section(reduction_recipe(*uses->reductions.items), type,
                             strchr(type, '?') && !strchr(whole, '?') ? whole : type);
  FOR_EACH (reduction, &uses->reductions) reduction_set_recipe(*reduction, recipe);
  FOR_EACH (inquiry, &uses->inquiries) mlirOperationSetOperand(*inquiry, 0, array);
  FOR_EACH (copy, &uses->copies) {
    bool is_address = fir_type_is(fir_type_of(*copy), "ref");
    mlirValueSetType(*copy,
                     fir_type(is_address ? string_format("!fir.ref<%s>", descriptor) : descriptor));
  }
}

// An inner part of a combined construct goes with the outer one.
static bool continues_directive(MlirOperation construct, MlirValue variable) {
  if (fir_is(fir_definition(variable), "hlfir.declare"))
    variable = mlirOperationGetOperand(fir_definition(variable), 0);
  if (!mlirValueIsABlockArgument(variable)) return false;
  MlirOperation outer = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(variable));
  return reduction_variables(outer).count && reduction_line(outer) == reduction_line(construct);
}

// The name of its array if a device may reduce more of that than the clause names; else NULL.
static const char *overrun_array(Reduction reduction, MlirValue variable) {
  if (!recipe_is_for_array(reduction_recipe(reduction)) ||
      continues_directive(reduction.construct, variable))
    return NULL;
  Uses uses = {0};
  size_t rank;
  fir_type_element(fir_type_behind(fir_type_of(variable)), &rank);
  bool is_exact = add_reduction(&uses, reduction) && uses.name &&
                  section_is_reduced(reduction.construct, uses.name, rank) &&
                  section_is_known(place_before(reduction.construct), uses.name, rank);
  return is_exact ? NULL : uses.name;
}

static void repair_reduction(Reduction reduction, MlirValue variable) {
  const char *overrun = overrun_array(reduction, variable);
  if (overrun && sharing_reduces_part(reduction_line(reduction.construct), overrun))
    recipe_skip_untouched(reduction_recipe(reduction));
  Uses uses = {0};
  if (!recipe_is_for_array(reduction_recipe(reduction)) ||
      continues_directive(reduction.construct, variable) || !add_reduction(&uses, reduction) ||
      !uses.name)
    return;
  size_t rank;
  const char *whole = fir_type_behind(fir_type_of(variable)),
             *element = fir_type_element(whole, &rank);
  if (!section_is_reduced(reduction.construct, uses.name, rank)) return;
  MlirOperation place = place_before(reduction.construct);
  build_before(place);
  MlirValue array = build_load(variable);
  MlirValue section = build_section(place, uses.name, array, element, rank);
  MlirValue original = build_variable(fir_type_of(section));
  build_store(section, original);
  reduction_set_variable(reduction, original);
  use_section(&uses, array, section, whole);
}

// Inner constructs come first, since each then uses only a section of the outer one's copy.
void repair_reduced_sections(MlirOperation module) {
  const Operations all = fir_find(module, NULL);
  for (size_t i = all.count; i-- > 0;) {
    const Operands variables = reduction_variables(all.items[i]);
    for (size_t place = 0; place < variables.count; place++)
      repair_reduction((Reduction){all.items[i], place}, variables.items[place]);
  }
}

static void map_whole(MlirOperation target, const char *name) {
  const Operands items = fir_group(target, TARGET_MAPS);
  FOR_EACH (each, &items) {
    MlirOperation item = fir_definition(*each);
    if (!text_starts_with(fir_attribute(item, "name"), string_format("%s(", name))) continue;
    fir_set_string(item, "name", name);
    fir_set_attribute(item, WHOLE_MARK, "unit");
    // So it is no mistake if only the section is on the device already.
    item_add_word(item, "implicit");
  }
}

void repair_whole_reductions(MlirOperation module) {
  const Operations all = fir_find(module, NULL);
  FOR_EACH (construct, &all) {
    const Operands variables = reduction_variables(*construct);
    MlirOperation target = fir_enclosing(*construct, "omp.target");
    if (!variables.count || mlirOperationIsNull(target) ||
        fir_place(target).line != reduction_line(*construct))
      continue;
    for (size_t place = 0; place < variables.count; place++) {
      const char *name = overrun_array((Reduction){*construct, place}, variables.items[place]);
      if (name) map_whole(target, name);
    }
  }
}
