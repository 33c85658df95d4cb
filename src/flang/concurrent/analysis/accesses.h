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
  MlirValue array; // the last descriptor on the way to the part, or else the variable
  MlirOperation user;
  const char *element; // the type of what is used
  bool reads, writes;  // both if their order is not known, as in a call
} Access;

typedef VECTOR(Access) Accesses;

// One through a name that the loop associates is listed for that name and for its selector.
Accesses accesses_in(MlirOperation loop);
// Whether they are of one variable, and not of different components.
bool accesses_may_share_part(const Access *first, const Access *second);
// The hlfir.declare of the variable itself, if the access is through an associate name.
MlirOperation accesses_storage(const Access *access);
// As a pointer assignment does.
bool accesses_set_descriptor(const Access *access);
bool is_assignment(MlirOperation operation);
