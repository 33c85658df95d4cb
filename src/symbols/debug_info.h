// The DWARF of the loaded executable, libraries and CPU images, through libdw, which is opened on
// first use. Everything here needs debug_info_lock, and so does any use of what it returns.
#pragma once

#include "base/util.h"
#include "platform/lock.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

// clang-format off
#define EACH_LIBDW_FUNCTION(APPLY)                                                                 \
  APPLY(aggregate_size) APPLY(attr_integrate) APPLY(begin) APPLY(child) APPLY(decl_line)           \
  APPLY(diename) APPLY(filesrc) APPLY(formref_die) APPLY(formudata)              \
  APPLY(get_units) APPLY(getsrc_die) APPLY(getsrcfiles) APPLY(haspc) APPLY(linecol) APPLY(lineno)  \
  APPLY(linesrc) APPLY(peel_type) APPLY(siblingof) APPLY(tag)
// clang-format on

typedef struct {
#define DECLARE(name) __typeof__(dwarf_##name) *name;
  EACH_LIBDW_FUNCTION(DECLARE)
#undef DECLARE
} Libdw;

extern Libdw libdw; // filled in once debug_info_of has returned something
extern Lock debug_info_lock;

// That of the object which holds `address`, or NULL. `in_file` receives the address as DWARF has
// it.
Dwarf *debug_info_of(const void *address, Dwarf_Addr *in_file);

// What encloses an instruction: its unit, and then functions, inlined calls and blocks.
typedef struct {
  Dwarf_Die items[64]; // outermost first
  size_t count;
} Scopes;

void debug_info_scopes(Dwarf *dwarf, Dwarf_Addr code, Scopes *scopes);
// An attribute that is a constant, or `fallback`.
uint64_t debug_info_number(Dwarf_Die *die, unsigned attribute, uint64_t fallback);

// Declares `each`, a Dwarf_Die, as one child of `parent` after another.
#define FOR_EACH_CHILD(each, parent)                                                               \
  for (Dwarf_Die each, *more_ = libdw.child(parent, &each) ? NULL : &each; more_;                  \
       more_ = libdw.siblingof(&each, &each) ? NULL : &each)
