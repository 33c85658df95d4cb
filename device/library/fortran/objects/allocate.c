// ALLOCATE, DEALLOCATE and MOVE_ALLOC, for allocatables and pointers alike.
#include "device/library/fortran/objects/assign.h"
#include "device/library/fortran/objects/lifetime.h"
#include "device/library/fortran/strings.h"

void *malloc(size_t size);

// The values of STAT= are the host library's.
enum { NOT_ALLOCATED = 11, ALREADY_ALLOCATED = 12, NO_MEMORY = 19, MOVED_TO_ITSELF = 109 };

typedef struct {
  bool has_stat;
  const Descriptor *message;
  Source source;
} Outcome;

#define OUTCOME_PARAMETERS bool has_stat, const Descriptor *message, SOURCE_PARAMETERS
#define OUTCOME ((Outcome){has_stat, message, SOURCE})

static int report(Outcome outcome, int status, const char *cause) {
  if (!outcome.has_stat) fail_at(outcome.source, cause, NULL);
  if (!outcome.message) return status;
  String text = {(char *)cause, 0, 1};
  for (const volatile char *at = cause; *at; at++) text.length++; // the loop must not become strlen
  copy_string(string_at(outcome.message, 0), text);
  return status;
}

// With STAT= a full heap is the program's to deal with, so there is no waiting for room.
static int allocate(Descriptor *object, Outcome outcome) {
  if (object->base && object->attribute == ATTRIBUTE_ALLOCATABLE)
    return report(outcome, ALREADY_ALLOCATED, "it allocates what is already allocated");
  if (!outcome.has_stat) {
    allocate_elements(object);
    return 0;
  }
  object->base = malloc(greater(lay_out(object), 1));
  return object->base ? 0 : report(outcome, NO_MEMORY, "the device's heap has no room");
}

static int deallocate(Descriptor *object, Outcome outcome) {
  if (!object->base) return report(outcome, NOT_ALLOCATED, "it deallocates what is not allocated");
  free_elements(object);
  return 0;
}

static int destroy(Descriptor *object, Outcome outcome) {
  if (object->base) finalize(object, outcome.source);
  if (object->base) release_components(object);
  return deallocate(object, outcome);
}

static int initialized(const Descriptor *object, int status) {
  if (!status) initialize(object);
  return status;
}

static int allocate_value(Descriptor *object, const Descriptor *value, Outcome outcome) {
  int status = allocate(object, outcome);
  if (!status) assign_intrinsic(object, value, 0, outcome.source);
  return status;
}

static int cloned(const Descriptor *object, int status) {
  if (!status) clone_components(object);
  return status;
}

static void reset_type(Descriptor *object, const DerivedType *declared) {
  establish_derived(object, declared, object->rank, object->attribute);
}

// The type of an object that is in use must last, for the error that follows.
static bool is_in_use(const Descriptor *object) {
  return object->base && object->attribute == ATTRIBUTE_ALLOCATABLE;
}

// A type specification may give CLASS(*) an intrinsic type, and its addendum stays.
static void establish_intrinsic(Descriptor *object, int category, int kind, int64_t length,
                                int rank, int attribute) {
  bool keeps_addendum = has_addendum(object);
  establish(object, category, kind, length > 0 ? (size_t)length : 0, rank, attribute);
  if (!keeps_addendum) return;
  object->extra = HAS_ADDENDUM;
  *addendum_of(object) = (Addendum){};
}

#define COMMON_ENTRIES(Kind)                                                                       \
  void ENTRY(Kind##SetBounds)(Descriptor * array, int d, int64_t lower, int64_t upper) {           \
    if (is_in_use(array)) return;                                                                  \
    array->dimensions[d] =                                                                         \
        upper < lower ? (Dimension){1, 0} : (Dimension){lower, upper - lower + 1};                 \
  }                                                                                                \
  void ENTRY(Kind##ApplyMold)(Descriptor * object, const Descriptor *mold, int rank) {             \
    if (is_in_use(object)) return;                                                                 \
    take_type(object, mold);                                                                       \
    if (mold->rank == rank) take_bounds(object, mold);                                             \
  }                                                                                                \
  int INTRINSIC_ENTRY(Kind##AllocateSource)(Descriptor * object, const Descriptor *value,          \
                                            OUTCOME_PARAMETERS) {                                  \
    return allocate_value(object, value, OUTCOME);                                                 \
  }                                                                                                \
  int ENTRY(Kind##AllocateSource)(Descriptor * object, const Descriptor *value,                    \
                                  OUTCOME_PARAMETERS) {                                            \
    return cloned(object, allocate_value(object, value, OUTCOME));                                 \
  }                                                                                                \
  int INTRINSIC_ENTRY(Kind##Deallocate)(Descriptor * object, OUTCOME_PARAMETERS) {                 \
    return deallocate(object, OUTCOME);                                                            \
  }                                                                                                \
  int ENTRY(Kind##Deallocate)(Descriptor * object, OUTCOME_PARAMETERS) {                           \
    return destroy(object, OUTCOME);                                                               \
  }                                                                                                \
  int ENTRY(Kind##DeallocatePolymorphic)(Descriptor * object, const DerivedType *declared,         \
                                         OUTCOME_PARAMETERS) {                                     \
    int status = destroy(object, OUTCOME);                                                         \
    if (!status) reset_type(object, declared);                                                     \
    return status;                                                                                 \
  }
COMMON_ENTRIES(Allocatable)
COMMON_ENTRIES(Pointer)

// `stream` and `copier` are for CUDA Fortran.
int INTRINSIC_ENTRY(AllocatableAllocate)(Descriptor *object, void *stream, OUTCOME_PARAMETERS,
                                         void *copier) {
  return allocate(object, OUTCOME);
}

int ENTRY(AllocatableAllocate)(Descriptor *object, void *stream, OUTCOME_PARAMETERS, void *copier) {
  return initialized(object, allocate(object, OUTCOME));
}

int INTRINSIC_ENTRY(PointerAllocate)(Descriptor *object, OUTCOME_PARAMETERS, void *copier) {
  return allocate(object, OUTCOME);
}

int ENTRY(PointerAllocate)(Descriptor *object, OUTCOME_PARAMETERS, void *copier) {
  return initialized(object, allocate(object, OUTCOME));
}

void ENTRY(AllocatableInitIntrinsicForAllocate)(Descriptor *object, int category, int kind,
                                                int rank, int corank) {
  if (!object->base) establish_intrinsic(object, category, kind, 0, rank, ATTRIBUTE_ALLOCATABLE);
}

void ENTRY(AllocatableInitCharacterForAllocate)(Descriptor *object, int64_t length, int kind,
                                                int rank, int corank) {
  if (!object->base)
    establish_intrinsic(object, CATEGORY_CHARACTER, kind, length, rank, ATTRIBUTE_ALLOCATABLE);
}

void ENTRY(AllocatableInitDerivedForAllocate)(Descriptor *object, const DerivedType *type, int rank,
                                              int corank) {
  if (!object->base) establish_derived(object, type, rank, ATTRIBUTE_ALLOCATABLE);
}

void ENTRY(PointerNullifyIntrinsic)(Descriptor *pointer, int category, int kind, int rank,
                                    int corank) {
  establish_intrinsic(pointer, category, kind, 0, rank, ATTRIBUTE_POINTER);
}

void ENTRY(PointerNullifyCharacter)(Descriptor *pointer, int64_t length, int kind, int rank,
                                    int corank) {
  establish_intrinsic(pointer, CATEGORY_CHARACTER, kind, length, rank, ATTRIBUTE_POINTER);
}

void ENTRY(PointerNullifyDerived)(Descriptor *pointer, const DerivedType *type, int rank,
                                  int corank) {
  establish_derived(pointer, type, rank, ATTRIBUTE_POINTER);
}

// `declared` is the type of `from` if that is polymorphic.
int INTRINSIC_ENTRY(MoveAlloc)(Descriptor *to, Descriptor *from, const DerivedType *declared,
                               OUTCOME_PARAMETERS) {
  if (from->base && from->base == to->base)
    return report(OUTCOME, MOVED_TO_ITSELF, "MOVE_ALLOC has one variable for both arguments");
  if (to->base) free_elements(to);
  if (!from->base) return 0;
  take_type(to, from);
  take_bounds(to, from);
  lay_out(to);
  to->base = from->base;
  from->base = NULL;
  if (declared) reset_type(from, declared);
  return 0;
}

int ENTRY(MoveAlloc)(Descriptor *to, Descriptor *from, const DerivedType *declared,
                     OUTCOME_PARAMETERS) {
  if (to->base && to->base != from->base) destroy(to, OUTCOME);
  return INTRINSIC_ENTRY(MoveAlloc)(to, from, declared, has_stat, message, file, line);
}
