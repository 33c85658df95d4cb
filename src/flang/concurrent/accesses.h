// Where the body of a fir.do_concurrent.loop reads and writes variables.
#pragma once

#include "flang/fir.h"

// One step from a variable to a part of it: a component, or what one dimension selects.
typedef struct {
  const char *component;         // NULL for a dimension
  MlirValue first, last, stride; // only a triplet has the last two; all are null if unknown
} Selector;

typedef VECTOR(Selector) Path;

typedef struct {
  MlirOperation variable; // its hlfir.declare
  Path path;              // the part that is used lies within this one
  bool is_exact;          // it is that part
  bool follows_pointer;
  MlirOperation user;
  const char *element; // the type of what is used
  bool reads, writes;  // both if their order is not known, as in a call
} Access;

typedef VECTOR(Access) Accesses;

Accesses accesses_of(MlirOperation variable, MlirOperation loop);
// Whether two of one variable do not lie in different components.
bool accesses_share_components(const Access *first, const Access *second);
// The hlfir.declare of the variable that `address` is a part of; null if there is none. A name that
// `scope` associates stands for its selector.
MlirOperation accesses_variable(MlirValue address, MlirOperation scope);
bool is_assignment(MlirOperation operation);
