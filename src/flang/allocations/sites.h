// The statements that may change what is allocated of a variable and of its components.
#pragma once

#include "flang/fir.h"

typedef enum {
  SITE_SETS,         // it may allocate, or note what a SITE_RELEASES has done
  SITE_RELEASES,     // it deallocates or moves whatever is allocated
  SITE_ASSIGNS,      // an hlfir.assign, which may do either
  SITE_CALLS,        // a procedure of this file, which has its own sites
  SITE_CALLS_TWIN,   // one of another file, which may have a twin: see twins.h
  SITE_CALLS_UNSEEN, // any other, as through a binding or a pointer
  SITE_HIDES,        // from here on the object has a name that is not followed
} SiteKind;

// Stands for the place of an argument where the callee names the variable itself.
enum { BY_NAME = -1 };

typedef struct {
  SiteKind kind;
  MlirOperation statement;
  MlirValue object; // null for a fir.global that is used BY_NAME
  bool is_nested;   // it is an element, or lies in what is allocated
  int place;        // among a call's arguments
  bool is_element;  // this code has chosen it by subscripts
  bool is_shared;   // other threads may change it while the statement runs
} Site;

typedef VECTOR(Site) Sites;

// Those of `variable`, which is an argument of a kernel or of a procedure.
Sites sites_of_argument(MlirValue variable, bool is_nested);
// Those in `code` that name the fir.global, and the calls that may.
Sites sites_of_global(MlirOperation code, MlirOperation global);
// The calls in `code` that may use a module's variable, as sites BY_NAME.
Sites sites_of_calls(MlirOperation code);
// Those in `callee`, which is the procedure of a SITE_CALLS or a copy of it.
Sites sites_behind(const Site *call, MlirOperation callee, MlirOperation global);
// Null unless this file defines it.
MlirOperation site_callee(MlirOperation call);

// Whether it is the type of an allocatable's descriptor.
bool type_is_allocatable(const char *type);
// Whether its text has such a type anywhere, also behind a pointer.
bool type_mentions_allocatables(const char *type);
// Whether the data behind any addresses and descriptors may have allocatable components.
bool type_holds_allocatables(const char *type);
