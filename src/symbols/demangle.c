#include "symbols/demangle.h"

#include "wire/fortran_section.h"

#include "platform/library.h"
#include "symbols/abbreviate.h"
#include "symbols/outline.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_NAME = 200, LONGEST_SAFE_SYMBOL = 256 };

// From the Itanium C++ ABI.
static char *(*cxa_demangle)(const char *symbol, char *buffer, size_t *size, int *status);

static void open_demangler(void) {
  const LibrarySymbol symbol = {"__cxa_demangle", (void *)&cxa_demangle};
  error_free(library_open("libstdc++.so.6", &symbol, 1, NULL));
}

static char *demangle_cxx(const char *symbol) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_demangler);
  char *plain = cxa_demangle ? cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
  if (!plain && cxa_demangle && strlen(symbol) > LONGEST_SAFE_SYMBOL)
    plain = cxa_demangle(outline_of_symbol(symbol).chars, NULL, NULL, NULL);
  return plain ? plain : strdup(symbol);
}

// Fortran's names are in lower case, each after a capital that says what it is: _QMsolverPstep.
static Text demangle_fortran(const char *symbol) {
  Text text = {""};
  for (const char *part = symbol + strlen("_Q"); *part;) {
    if (!isupper((unsigned char)*part++)) return text_format("%s", symbol);
    int length = (int)strcspn(part, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (length) text = text_format("%s%s%.*s", text.chars, *text.chars ? "::" : "", length, part);
    part += length;
  }
  if (text_ends_with(text.chars, FORTRAN_HOST_COPY_SUFFIX))
    text.chars[strlen(text.chars) - strlen(FORTRAN_HOST_COPY_SUFFIX)] = '\0';
  return *text.chars ? text : text_format("%s", symbol);
}

char *demangle_whole(const char *symbol) {
  if (text_starts_with(symbol, "_Z")) return demangle_cxx(symbol);
  return strdup(text_starts_with(symbol, "_Q") ? demangle_fortran(symbol).chars : symbol);
}

Text demangle(const char *symbol) {
  if (text_starts_with(symbol, "_Q")) return demangle_fortran(symbol);
  char *whole = text_starts_with(symbol, "_Z") ? demangle_cxx(symbol) : NULL;
  Text text = whole ? abbreviate(whole, WIDEST_NAME) : text_format("%s", symbol);
  free(whole);
  return text;
}
