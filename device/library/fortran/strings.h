// Character values of any kind.
#pragma once

#include "device/library/fortran/values.h"

typedef struct {
  char *start;
  size_t length, kind; // in characters, and the bytes of each
} String;

static inline size_t character_kind(int type) {
  return type == TYPE_CHARACTER4 ? 4 : type == TYPE_CHARACTER2 ? 2 : 1;
}

static inline String string_at(const Descriptor *array, size_t index) {
  size_t kind = character_kind(array->type);
  return (String){element_at(array, index), array->element_size >> kind / 2, kind};
}

// Blanks follow its end.
static inline uint32_t character_at(String string, size_t place) {
  if (place >= string.length) return ' ';
  return string.kind == 1   ? ((const uint8_t *)string.start)[place]
         : string.kind == 2 ? ((const uint16_t *)string.start)[place]
                            : ((const uint32_t *)string.start)[place];
}

static inline void set_character(String string, size_t place, uint32_t character) {
  store_integer(string.start + place * string.kind, string.kind, character);
}

// Cuts it short, or fills up with blanks.
static inline void copy_string(String to, String from) {
  for (size_t i = 0; i < to.length; i++) set_character(to, i, character_at(from, i));
}

// Returns -1, 0 or 1.
static inline int compare_strings(String a, String b) {
  for (size_t i = 0; i < greater(a.length, b.length); i++) {
    uint32_t left = character_at(a, i), right = character_at(b, i);
    if (left != right) return left < right ? -1 : 1;
  }
  return 0;
}
