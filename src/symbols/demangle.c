#include "symbols/demangle.h"

#include "wire/fortran_section.h"

#include "platform/library.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// From the Itanium C++ ABI.
static char *(*cxa_demangle)(const char *symbol, char *buffer, size_t *size, int *status);

static void open_demangler(void) {
  const LibrarySymbol symbol = {"__cxa_demangle", (void *)&cxa_demangle};
  error_free(library_open("libstdc++.so.6", &symbol, 1, NULL));
}

static Text demangle_cxx(const char *symbol) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_demangler);
  char *plain = cxa_demangle ? cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
  Text text = text_format("%s", plain ? plain : symbol);
  free(plain);
  return text;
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

Text demangle(const char *symbol) {
  if (text_starts_with(symbol, "_Z")) return demangle_cxx(symbol);
  return text_starts_with(symbol, "_Q") ? demangle_fortran(symbol) : text_format("%s", symbol);
}
