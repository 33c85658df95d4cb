// An array section as the compiler prints it in a list item's name. clang drops some steps on the
// way to a target update's arguments, and the name is then the only trace of them.
#pragma once

#include "base/util.h"

enum { MOST_DIMENSIONS = 32 };

typedef struct {
  uint64_t count, step; // 0 if not a plain number; a step that is left out is 1
  bool omits_length;
} SectionDimension;

typedef struct {
  bool follows_subscript; // as in a[i][0:4], unless that is [0]
  size_t rank;            // from the first section on; 0 if the name is unknown
  SectionDimension dimensions[MOST_DIMENSIONS];
} SectionText;

// `name` is encoded as symbols/source.h reads it, or NULL.
void section_text_read(const char *name, SectionText *section);
// The outermost dimension whose step may matter, or NULL.
const SectionDimension *section_text_step(const SectionText *section);
// Quick, and false for nearly every name with no step.
bool section_text_may_have_step(const char *name);
