#include "flang/reductions/clause.h"

#include "flang/sharing.h"

unsigned reduction_line(MlirOperation construct) {
  return fir_is(construct, "omp.sections") ? ANY_SECTIONS_LINE : fir_place(construct).line;
}

// Returns false unless the operation is a construct with reductions.
static bool find_group(MlirOperation construct, unsigned *group) {
  static const struct {
    const char *name;
    unsigned group;
  } groups[] = {{"omp.teams", TEAMS_REDUCTIONS},
                {"omp.parallel", 5},
                {"omp.wsloop", 5},
                {"omp.simd", 6},
                {"omp.sections", 3}};
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    *group = groups[i].group;
    if (fir_is(construct, groups[i].name)) return true;
  }
  return false;
}

Operands reduction_variables(MlirOperation construct) {
  unsigned group;
  return find_group(construct, &group) ? fir_group(construct, group) : NO_OPERANDS;
}

void reduction_set_variable(Reduction reduction, MlirValue variable) {
  unsigned group;
  find_group(reduction.construct, &group);
  Operands variables = fir_group(reduction.construct, group);
  variables.items[reduction.place] = variable;
  fir_set_group(reduction.construct, group, variables);
}

// The copies are the last arguments of the construct's block, and of each section's.
MlirValue reduction_copy_in(Reduction reduction, MlirOperation holder) {
  size_t after = reduction_variables(reduction.construct).count - reduction.place;
  return mlirBlockGetArgument(fir_body(holder),
                              mlirBlockGetNumArguments(fir_body(holder)) - (intptr_t)after);
}

MlirOperation reduction_recipe(Reduction reduction) {
  MlirOperation module = fir_enclosing(reduction.construct, "builtin.module");
  return fir_symbols_in(module, reduction.construct, "reduction_syms").items[reduction.place];
}

void reduction_set_recipe(Reduction reduction, const char *name) {
  const char *names = "";
  for (size_t i = 0; i < reduction_variables(reduction.construct).count; i++) {
    const char *old =
        fir_attribute(reduction_recipe((Reduction){reduction.construct, i}), "sym_name");
    names = string_format("%s%s@\"%s\"", names, i ? ", " : "", i == reduction.place ? name : old);
  }
  fir_set_attribute(reduction.construct, "reduction_syms", string_format("[%s]", names));
}
