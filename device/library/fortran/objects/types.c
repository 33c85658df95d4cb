#include "device/library/fortran/objects/types.h"

const SpecialProcedure *find_special(const DerivedType *type, int which) {
  EACH_OF (special, type->special_procedures)
    if (special->which == which) return special;
  return NULL;
}

void *code_of(const SpecialProcedure *special, Source source) {
  if (!special->procedure)
    fail_at(source,
            special->which >= ELEMENTAL_FINAL
                ? "it needs a type's final subroutine, which the device lacks"
                : "it needs a component's defined assignment, which the device lacks",
            "put `!$omp declare target` in that subroutine");
  return special->procedure;
}

static int real_code(int kind) {
  switch (kind) {
  case 2: return TYPE_REAL2;
  case 3: return TYPE_REAL3;
  case 4: return TYPE_REAL4;
  case 8: return TYPE_REAL8;
  default: return kind == 10 ? TYPE_REAL10 : TYPE_REAL16;
  }
}

static int type_code(int category, int kind) {
  int order = __builtin_ctzg((unsigned)kind, 0);
  switch (category) {
  case CATEGORY_INTEGER: return TYPE_INTEGER1 + order;
  case CATEGORY_UNSIGNED: return TYPE_UNSIGNED1 + order;
  case CATEGORY_REAL: return real_code(kind);
  case CATEGORY_COMPLEX: return real_code(kind) - TYPE_REAL2 + TYPE_COMPLEX2;
  case CATEGORY_CHARACTER: return order ? TYPE_CHARACTER2 + order - 1 : TYPE_CHARACTER1;
  case CATEGORY_LOGICAL: return order ? TYPE_LOGICAL2 + order - 1 : TYPE_LOGICAL1;
  default: return TYPE_DERIVED;
  }
}

static void establish_as(Descriptor *object, int code, size_t size, int rank, int attribute) {
  *object = scalar_at(NULL, code, size);
  object->rank = (uint8_t)rank;
  object->attribute = (uint8_t)attribute;
  for (int d = 0; d < rank; d++) set_extent(object, d, 0);
}

void establish(Descriptor *object, int category, int kind, size_t length, int rank, int attribute) {
  establish_as(object, type_code(category, kind), intrinsic_size(category, kind, length), rank,
               attribute);
}

void establish_derived(Descriptor *object, const DerivedType *type, int rank, int attribute) {
  establish_as(object, type ? TYPE_DERIVED : TYPE_UNLIMITED, type ? type->size : 0, rank,
               attribute);
  object->extra = HAS_ADDENDUM;
  *addendum_of(object) = (Addendum){type};
}

void establish_component(Descriptor *object, const Component *component) {
  int attribute = component->genre == GENRE_ALLOCATABLE ? ATTRIBUTE_ALLOCATABLE : ATTRIBUTE_POINTER;
  if (component->category == CATEGORY_DERIVED)
    establish_derived(object, component->derived.items, component->rank, attribute);
  else
    establish(object, component->category, component->kind, length_of(component), component->rank,
              attribute);
}

void describe_component(Descriptor *object, const char *element, const Component *component) {
  establish_component(object, component);
  for (int d = 0; d < component->rank; d++) object->dimensions[d] = bounds_of(component, d);
  lay_out(object);
  object->base = (char *)element + component->offset;
}

static bool extends(const DerivedType *type, const DerivedType *ancestor) {
  while (type && type != ancestor) type = parent_of(type);
  return type;
}

bool ENTRY(ClassIs)(const Descriptor *object, const DerivedType *type) {
  return extends(type_of(object), type);
}

bool ENTRY(SameTypeAs)(const Descriptor *a, const Descriptor *b) {
  return a->type == b->type && a->type != TYPE_UNLIMITED && type_of(a) == type_of(b);
}

static bool has_no_type(const Descriptor *object) {
  return object->type == TYPE_UNLIMITED || (object->type == TYPE_DERIVED && !type_of(object));
}

bool ENTRY(ExtendsTypeOf)(const Descriptor *object, const Descriptor *mold) {
  if (has_no_type(mold)) return true;
  if (mold->type != TYPE_DERIVED) return object->type == mold->type;
  return extends(type_of(object), type_of(mold));
}
