// The items of a statement's list. Each function returns whether the list goes on.
#include "device/library/fortran/io/statement.h"
#include "device/library/fortran/objects/types.h"

// The program may need a value before the next item, as in `read (text, *) n, a(1:n)`. Reading an
// internal file changes nothing, so the host reads all the items so far again.
static OUT_OF_LINE bool transfer(Statement *statement, StepKind kind, const Descriptor *item) {
  FortranStep *step = add_step(statement, kind, 0, item);
  if (kind == STEP_ioOutputDescriptor) return true;
  bool is_read = carry_out(statement, true);
  take_result(item, step);
  return is_read;
}

static bool output(Statement *statement, const void *value, int type, size_t size) {
  Descriptor item = scalar_at(value, type, size);
  return transfer(statement, STEP_ioOutputDescriptor, &item);
}

static bool input(Statement *statement, void *variable, int type, size_t size) {
  Descriptor item = scalar_at(variable, type, size);
  return transfer(statement, STEP_ioInputDescriptor, &item);
}

bool ENTRY(ioOutputDescriptor)(Statement *statement, const Descriptor *item) {
  return transfer(statement, STEP_ioOutputDescriptor, item);
}

bool ENTRY(ioInputDescriptor)(Statement *statement, const Descriptor *item) {
  return transfer(statement, STEP_ioInputDescriptor, item);
}

#define OUTPUT(name, T, type)                                                                      \
  bool ENTRY(ioOutput##name)(Statement * statement, T value) {                                     \
    return output(statement, &value, type, sizeof value);                                          \
  }
OUTPUT(Integer8, int8_t, TYPE_INTEGER1)
OUTPUT(Integer16, int16_t, TYPE_INTEGER2)
OUTPUT(Integer32, int32_t, TYPE_INTEGER4)
OUTPUT(Integer64, int64_t, TYPE_INTEGER8)
OUTPUT(Integer128, __int128, TYPE_INTEGER16)
OUTPUT(Logical, bool, TYPE_LOGICAL1)

#define FLOATING(bits, T, real_type, complex_type)                                                 \
  OUTPUT(Real##bits, T, real_type)                                                                 \
  bool ENTRY(ioOutputComplex##bits)(Statement * statement, T real, T imaginary) {                  \
    return output(statement, (T[]){real, imaginary}, complex_type, 2 * sizeof real);               \
  }                                                                                                \
  bool ENTRY(ioInputReal##bits)(Statement * statement, T * variable) {                             \
    return input(statement, variable, real_type, sizeof *variable);                                \
  }                                                                                                \
  bool ENTRY(ioInputComplex##bits)(Statement * statement, T * parts) {                             \
    return input(statement, parts, complex_type, 2 * sizeof *parts);                               \
  }
FLOATING(32, float, TYPE_REAL4, TYPE_COMPLEX4)
FLOATING(64, double, TYPE_REAL8, TYPE_COMPLEX8)

bool ENTRY(ioOutputAscii)(Statement *statement, const char *text, size_t length) {
  return output(statement, text, TYPE_CHARACTER1, length);
}

bool ENTRY(ioInputAscii)(Statement *statement, char *text, size_t length) {
  return input(statement, text, TYPE_CHARACTER1, length);
}

bool ENTRY(ioInputLogical)(Statement *statement, bool *variable) {
  return input(statement, variable, TYPE_LOGICAL1, sizeof *variable);
}

bool ENTRY(ioInputInteger)(Statement *statement, void *variable, int kind) {
  Descriptor item = scalar_at(variable, 0, 0);
  set_integer_type(&item, kind);
  return transfer(statement, STEP_ioInputDescriptor, &item);
}

// The generic interfaces for input and output that are in scope at the statement.
typedef struct {
  size_t count;
  const struct Interface {
    const DerivedType *type;
    void *procedure;
    int which;
  } *interfaces;
} Interfaces;

typedef struct {
  Statement *statement;
  StepKind kind;
  const Interfaces *in_scope; // may be NULL
} Transfer;

static bool has_procedure(const Transfer *list, const DerivedType *type) {
  const FortranStep *first = (const FortranStep *)list->statement->steps;
  int which = list->kind == STEP_ioInputDescriptor           ? READ_FORMATTED
              : first->kind == STEP_ioBeginUnformattedOutput ? WRITE_UNFORMATTED
                                                             : WRITE_FORMATTED;
  for (size_t i = 0; list->in_scope && i < list->in_scope->count; i++) {
    const struct Interface *interface = &list->in_scope->interfaces[i];
    for (const DerivedType *ancestor = type; ancestor; ancestor = parent_of(ancestor))
      if (interface->type == ancestor && interface->which == which - READ_FORMATTED) return true;
  }
  return find_special(type, which);
}

static OUT_OF_LINE bool transfer_component(const Transfer *list, const char *element,
                                           const Component *component) {
  AnyDescriptor item;
  describe_component(&item.descriptor, element, component);
  return transfer(list->statement, list->kind, &item.descriptor);
}

static bool transfer_element(const Transfer *list, const char *element, const DerivedType *type) {
  if (has_procedure(list, type))
    fail_at(list->statement->source, "a kernel cannot call a type's defined input or output",
            "put the components in the list");
  bool goes_on = true;
  EACH_OF (component, type->components) {
    const DerivedType *inner = component->derived.items;
    if (!inner) goes_on = goes_on && transfer_component(list, element, component);
    for (size_t i = 0; inner && goes_on && i < component_count(component); i++)
      goes_on = transfer_element(list, element + component->offset + i * inner->size, inner);
  }
  return goes_on;
}

static bool transfer_derived(const Transfer *list, const Descriptor *item) {
  for (size_t i = 0; i < element_count(item); i++)
    if (!transfer_element(list, element_at(item, i), type_of(item))) return false;
  return true;
}

bool ENTRY(ioOutputDerivedType)(Statement *statement, const Descriptor *item,
                                const Interfaces *in_scope) {
  return transfer_derived(&(Transfer){statement, STEP_ioOutputDescriptor, in_scope}, item);
}

bool ENTRY(ioInputDerivedType)(Statement *statement, const Descriptor *item,
                               const Interfaces *in_scope) {
  return transfer_derived(&(Transfer){statement, STEP_ioInputDescriptor, in_scope}, item);
}
