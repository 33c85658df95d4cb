#include "observe/check/findings/element.h"

#include "observe/check/records/shapes.h"
#include "symbols/debug_info.h"
#include "symbols/source.h"

#include <ctype.h>
#include <string.h>

// An array's type holds all its dimensions, so a row of it needs a count of those already used.
typedef struct {
  Dwarf_Die die;
  size_t dimension;
} Type;

static bool is_called(Dwarf_Die *die, const char *name) {
  const char *own = libdw.diename(die);
  return own && strcmp(own, name) == 0;
}

// Looks through typedefs, qualifiers and references.
static bool type_of(Dwarf_Die *die, Type *type) {
  Dwarf_Attribute attribute;
  Type found = {0};
  if (!libdw.formref_die(libdw.attr_integrate(die, DW_AT_type, &attribute), &found.die) ||
      libdw.peel_type(&found.die, &found.die) != 0)
    return false;
  int tag = libdw.tag(&found.die);
  if (tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type)
    return type_of(&found.die, type);
  *type = found;
  return true;
}

// Goes from an array or a pointer to its element.
static bool step_into(Type *type) {
  size_t rank = 0;
  int tag = libdw.tag(&type->die);
  if (tag != DW_TAG_array_type && tag != DW_TAG_pointer_type) return false;
  FOR_EACH_CHILD (range, &type->die) rank++;
  return ++type->dimension < rank || type_of(&type->die, type);
}

// 0 if it is not known when the program is compiled.
static size_t size_of(Type type) {
  Dwarf_Word size = 0;
  if (!type.dimension) return libdw.aggregate_size(&type.die, &size) == 0 ? size : 0;
  Type element;
  size_t seen = 0;
  if (type_of(&type.die, &element)) size = size_of(element);
  FOR_EACH_CHILD (range, &type.die) {
    if (seen++ >= type.dimension) size *= debug_info_number(&range, DW_AT_count, 0);
  }
  return size;
}

static bool is_part(Dwarf_Die *die) {
  return (libdw.tag(die) == DW_TAG_member || libdw.tag(die) == DW_TAG_inheritance) &&
         !debug_info_number(die, DW_AT_declaration, 0);
}

static bool step_to_member(Type *type, const char *name) {
  FOR_EACH_CHILD (part, &type->die) {
    Type inner;
    if (!is_part(&part) || !type_of(&part, &inner)) continue;
    if (is_called(&part, name) || (!libdw.diename(&part) && step_to_member(&inner, name))) {
      *type = inner;
      return true;
    }
  }
  return false;
}

typedef struct {
  const char *name;
  unsigned line; // of its declaration; 0 for a global whose line is not known
} Wanted;

static bool is_variable(Dwarf_Die *die, const char *name) {
  int tag = libdw.tag(die);
  return (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) && is_called(die, name);
}

static bool find_declared(Dwarf_Die *parent, Wanted wanted, Type *type) {
  FOR_EACH_CHILD (child, parent) {
    int line = 0, tag = libdw.tag(&child);
    if (is_variable(&child, wanted.name) && libdw.decl_line(&child, &line) == 0 &&
        (!wanted.line || (unsigned)line == wanted.line) && type_of(&child, type))
      return true;
    bool is_local = tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block;
    if ((tag == DW_TAG_namespace || tag == DW_TAG_module || (is_local && wanted.line)) &&
        find_declared(&child, wanted, type))
      return true;
  }
  return false;
}

// The scopes tell a template's instances apart. But a clause may have been moved out of its own, to
// a task's function for one, and then the line has to do.
static bool find_variable(const void *code, Wanted wanted, Type *type) {
  Dwarf_Addr address;
  Dwarf *dwarf = debug_info_of((const char *)code - 1, &address);
  if (!dwarf) return false;
  Scopes scopes;
  debug_info_scopes(dwarf, address, &scopes);
  for (size_t i = scopes.count; i-- > 0;) {
    FOR_EACH_CHILD (child, &scopes.items[i]) {
      if (is_variable(&child, wanted.name) && type_of(&child, type)) return true;
    }
  }
  if (scopes.count) return wanted.line && find_declared(scopes.items, wanted, type);
  Dwarf_Die unit;
  for (Dwarf_CU *at = NULL; libdw.get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;)
    if (find_declared(&unit, wanted, type)) return true;
  return false;
}

static Text take_name(const char **at) {
  const char *start = *at;
  while (isalnum((unsigned char)**at) || **at == '_') ++*at;
  return text_format("%.*s", (int)(*at - start), start);
}

static const char *past_brackets(const char *at) {
  int depth = 0;
  do depth += (*at == '[') - (*at == ']');
  while (*++at && depth);
  return at;
}

// A clause's base is the last pointer that it follows, or else its variable.
typedef struct {
  Type type;
  int length; // of its expression
} Base;

static bool find_base(const char *expression, const void *code, unsigned line, Base *base) {
  const char *at = expression + (*expression == '*'), *start = at;
  Type type;
  if (!find_variable(code, (Wanted){take_name(&at).chars, line}, &type)) return false;
  for (*base = (Base){type, (int)(at - start)}; *at;) {
    bool is_arrow = text_starts_with(at, "->"), is_index = *at == '[';
    if (!is_arrow && !is_index && *at != '.') return false;
    if (*at != '.' && libdw.tag(&type.die) == DW_TAG_pointer_type)
      *base = (Base){type, (int)(at - start)};
    if (*at != '.' && !step_into(&type)) return false;
    at = is_index ? past_brackets(at) : at + 1 + is_arrow;
    if (!is_index && !step_to_member(&type, take_name(&at).chars)) return false;
  }
  return true;
}

static void append(Element *element, Text more) {
  element->name = text_format("%s%s", element->name.chars, more.chars);
}

static bool describe(Type type, ptrdiff_t offset, const char *dot, Element *element);

static bool describe_index(Type type, ptrdiff_t offset, bool is_one_object, Element *element) {
  ptrdiff_t size = step_into(&type) ? (ptrdiff_t)size_of(type) : 0;
  if (!size) return false;
  ptrdiff_t index = offset / size - (offset % size < 0);
  if (is_one_object && !index) return describe(type, offset, "->", element);
  append(element, text_format("[%td]", index));
  return describe(type, offset - index * size, ".", element);
}

static bool describe_member(Type type, size_t offset, const char *dot, Element *element) {
  FOR_EACH_CHILD (part, &type.die) {
    Type inner;
    if (!is_part(&part) || !type_of(&part, &inner)) continue;
    size_t bit = debug_info_number(&part, DW_AT_data_bit_offset, 0);
    size_t bits = debug_info_number(&part, DW_AT_bit_size, 0);
    size_t start = debug_info_number(&part, DW_AT_data_member_location, bit / 8);
    size_t size = bits ? divide_up(bit % 8 + bits, 8) : size_of(inner);
    if (offset < start || offset - start >= size) continue;
    element->is_bit_field = bits;
    const char *name = libdw.diename(&part);
    if (name) append(element, text_format("%s%s", dot, name));
    return describe(inner, (ptrdiff_t)(offset - start), name ? "." : dot, element);
  }
  return true;
}

static bool describe(Type type, ptrdiff_t offset, const char *dot, Element *element) {
  int tag = libdw.tag(&type.die);
  if (tag == DW_TAG_array_type) return describe_index(type, offset, false, element);
  if (offset < 0 || (size_t)offset >= size_of(type)) return false;
  bool has_members = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
  return !has_members || describe_member(type, (size_t)offset, dot, element);
}

// Fortran

// The type of "g%cells(2)%v".
static bool find_fortran_type(const char *designator, const void *code, unsigned line, Type *type) {
  const char *module_end = strrchr(designator, ':');
  const char *at = module_end && !strchr(designator, '(') ? module_end + 1 : designator;
  if (!code || !find_variable(code, (Wanted){take_name(&at).chars, line}, type)) return false;
  while ((at = strchr(at, '%'))) {
    at++;
    if (libdw.tag(&type->die) != DW_TAG_structure_type && !type_of(&type->die, type)) return false;
    if (!step_to_member(type, take_name(&at).chars)) return false;
  }
  return true;
}

// Returns false unless it is an array with constant bounds.
static bool shape_of(Type type, FortranShape *shape) {
  Type element;
  if (libdw.tag(&type.die) != DW_TAG_array_type || !type_of(&type.die, &element)) return false;
  int64_t stride = (int64_t)size_of(element);
  shape->rank = 0;
  FOR_EACH_CHILD (range, &type.die) {
    int64_t extent = (int64_t)debug_info_number(&range, DW_AT_count, 0);
    if (!extent || shape->rank == FORTRAN_MOST_RANK) return false;
    shape->dimensions[shape->rank++] = (FortranDimension){
        (int64_t)debug_info_number(&range, DW_AT_lower_bound, 1), extent, stride};
    stride *= extent;
  }
  return stride;
}

// A descriptor has no size here, so a component is taken to last until the next one.
static void describe_fortran(Type type, ptrdiff_t offset, Element *element) {
  FortranShape shape;
  if (shape_of(type, &shape) && type_of(&type.die, &type))
    append(element, shape_subscripts(&shape, &offset));
  if (libdw.tag(&type.die) != DW_TAG_structure_type) return;
  Dwarf_Die holder;
  ptrdiff_t start = -1;
  FOR_EACH_CHILD (part, &type.die) {
    ptrdiff_t location = (ptrdiff_t)debug_info_number(&part, DW_AT_data_member_location, 0);
    if (!is_part(&part) || !libdw.diename(&part) || location > offset) continue;
    holder = part;
    start = location;
  }
  if (start < 0) return;
  append(element, text_format("%%%s", libdw.diename(&holder)));
  if (type_of(&holder, &type)) describe_fortran(type, offset - start, element);
}

static Text without_section(Text item) {
  if (!text_ends_with(item.chars, ")")) return item;
  int depth = 0;
  for (size_t at = strlen(item.chars); at-- > 0;) {
    depth += (item.chars[at] == ')') - (item.chars[at] == '(');
    if (!depth) return text_format("%.*s", (int)at, item.chars);
  }
  return item;
}

static Element fortran_element(const SourcePlace *item, const void *code, uintptr_t base,
                               ptrdiff_t offset) {
  Element element = {without_section(item->name)};
  FortranShape shape;
  bool has_shape = shapes_find(base, item->name.chars, &shape);
  HOLD(&debug_info_lock);
  Type type;
  bool has_type = find_fortran_type(element.name.chars, code, item->line, &type);
  if (has_shape) {
    append(&element, shape_subscripts(&shape, &offset));
    has_type = has_type && type_of(&type.die, &type);
  }
  if (has_type) describe_fortran(type, offset, &element);
  return has_type || has_shape ? element : (Element){0};
}

Element element_at(const char *variable, const void *code, uintptr_t address, ptrdiff_t offset) {
  const SourcePlace declared = source_of_variable(variable);
  if (declared.is_fortran) return fortran_element(&declared, code, address, offset);
  const char *expression = declared.name.chars, *start = expression + (*expression == '*');
  HOLD(&debug_info_lock);
  Base base;
  if (!code || !find_base(expression, code, declared.line, &base)) return (Element){0};
  Element element = {text_format("%.*s", base.length, start)};
  bool is_followed = libdw.tag(&base.type.die) == DW_TAG_pointer_type &&
                     (start[base.length] || start != expression);
  bool is_known = is_followed
                      ? describe_index(base.type, offset, start[base.length] == '-', &element)
                      : describe(base.type, offset, ".", &element);
  return is_known ? element : (Element){0};
}
