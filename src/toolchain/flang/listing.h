// A Fortran source as `flang -E` writes it, with its continuation lines joined.
#pragma once

#include "command/words.h"

typedef struct {
  const char *text;
  const char *file;
  unsigned line;
} SourceLine;

typedef VECTOR(SourceLine) Listing;

Listing listing_parse(const char *preprocessed);
// Writes it in free form, with the places that its lines came from.
void listing_write(const Listing *listing, const char *path);

// What follows `sentinel`, such as "!$omp", if the line is such a directive. Else NULL.
const char *listing_directive(const SourceLine *line, const char *sentinel);
// The words that name an OpenMP directive's construct, in lower case and with no blanks, as
// "targetdata" or "endparalleldo". Empty for any other line.
const char *listing_construct(const SourceLine *line);
// The index of the directive that ends the construct at `start`, or else `start`.
size_t listing_end_directive(const Listing *listing, size_t start);
// The index of the construct's last line, which for a loop may be its END DO. Else `start`.
size_t listing_end_of_construct(const Listing *listing, size_t start);

// The length of the name at `text`.
size_t name_length(const char *text);
const char *after_blanks(const char *text);
