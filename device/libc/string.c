// string.h and strings.h, in the "C" locale.
#include "device/libc/libc.h"

// For amdgcn clang leaves these three as calls. The builtins become loops, and never calls again.
OVERRIDABLE INLINE void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}

OVERRIDABLE INLINE void *memmove(void *to, const void *from, size_t size) {
  return __builtin_memmove(to, from, size);
}

OVERRIDABLE INLINE void *memset(void *to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}

OVERRIDABLE int memcmp(const void *left, const void *right, size_t size) {
  for (const uint8_t *a = left, *b = right; size--; a++, b++)
    if (*a != *b) return *a - *b;
  return 0;
}

OVERRIDABLE int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

OVERRIDABLE void *memchr(const void *memory, int byte, size_t size) {
  for (const uint8_t *at = memory; size--; at++)
    if (*at == (uint8_t)byte) return (void *)at;
  return NULL;
}

OVERRIDABLE void *mempcpy(void *to, const void *from, size_t size) {
  return (char *)memcpy(to, from, size) + size;
}

OVERRIDABLE void *memccpy(void *to, const void *from, int last, size_t most) {
  const char *found = memchr(from, last, most);
  void *end = mempcpy(to, from, found ? (size_t)(found + 1 - (const char *)from) : most);
  return found ? end : NULL;
}

OVERRIDABLE size_t strnlen(const char *string, size_t most) {
  size_t length = 0;
  while (length < most && string[length]) length++;
  return length;
}

OVERRIDABLE size_t strlen(const char *string) { return strnlen(string, SIZE_MAX); }

static INLINE int compare(const char *left, const char *right, size_t most, bool folds_case) {
  for (const uint8_t *a = (const uint8_t *)left, *b = (const uint8_t *)right; most--; a++, b++) {
    int difference = folds_case ? LOWER(*a) - LOWER(*b) : *a - *b;
    if (difference || !*a) return difference;
  }
  return 0;
}

OVERRIDABLE int strcmp(const char *a, const char *b) { return compare(a, b, SIZE_MAX, false); }
OVERRIDABLE int strcoll(const char *a, const char *b) { return strcmp(a, b); }
OVERRIDABLE int strcasecmp(const char *a, const char *b) { return compare(a, b, SIZE_MAX, true); }

OVERRIDABLE int strncmp(const char *a, const char *b, size_t most) {
  return compare(a, b, most, false);
}

OVERRIDABLE int strncasecmp(const char *a, const char *b, size_t most) {
  return compare(a, b, most, true);
}

// Returns the address of the zero that it adds.
static char *copy_at_most(char *to, const char *from, size_t most) {
  while (most-- && *from) *to++ = *from++;
  *to = '\0';
  return to;
}

OVERRIDABLE char *stpcpy(char *to, const char *from) { return copy_at_most(to, from, SIZE_MAX); }
OVERRIDABLE char *strcpy(char *to, const char *from) { return stpcpy(to, from), to; }
OVERRIDABLE char *strcat(char *to, const char *from) { return stpcpy(to + strlen(to), from), to; }

OVERRIDABLE char *strncat(char *to, const char *from, size_t most) {
  return copy_at_most(to + strlen(to), from, most), to;
}

OVERRIDABLE char *strncpy(char *to, const char *from, size_t size) {
  for (size_t i = 0; i < size; i++) to[i] = *from ? *from++ : '\0';
  return to;
}

OVERRIDABLE char *stpncpy(char *to, const char *from, size_t size) {
  return strncpy(to, from, size) + strnlen(from, size);
}

OVERRIDABLE char *strndup(const char *string, size_t most) {
  char *copy = malloc(strnlen(string, most) + 1);
  if (copy) copy_at_most(copy, string, most);
  return copy;
}

OVERRIDABLE char *strdup(const char *string) { return strndup(string, SIZE_MAX); }

OVERRIDABLE char *strchr(const char *string, int c) {
  while (*string && *string != (char)c) string++;
  return *string == (char)c ? (char *)string : NULL;
}

OVERRIDABLE char *strrchr(const char *string, int c) {
  for (size_t i = strlen(string) + 1; i-- > 0;)
    if (string[i] == (char)c) return (char *)string + i;
  return NULL;
}

OVERRIDABLE char *strstr(const char *string, const char *part) {
  for (size_t length = strlen(part); strncmp(string, part, length) != 0; string++)
    if (!*string) return NULL;
  return (char *)string;
}

static size_t span(const char *string, const char *set, bool is_inside) {
  size_t length = 0;
  while (string[length] && (strchr(set, string[length]) != NULL) == is_inside) length++;
  return length;
}

OVERRIDABLE size_t strspn(const char *string, const char *set) { return span(string, set, true); }
OVERRIDABLE size_t strcspn(const char *string, const char *set) { return span(string, set, false); }

OVERRIDABLE char *strpbrk(const char *string, const char *set) {
  string += strcspn(string, set);
  return *string ? (char *)string : NULL;
}

OVERRIDABLE char *strtok_r(char *string, const char *separators, char **rest) {
  char *token = string ? string : *rest;
  if (!token) return NULL;
  token += strspn(token, separators);
  *rest = token + strcspn(token, separators);
  if (**rest) *(*rest)++ = '\0';
  return *token ? token : NULL;
}

OVERRIDABLE char *strtok(char *string, const char *separators) {
  static char *rest;
  return strtok_r(string, separators, &rest);
}

OVERRIDABLE char *strsep(char **rest, const char *separators) {
  char *token = *rest;
  if (token && (*rest = strpbrk(token, separators))) *(*rest)++ = '\0';
  return token;
}

OVERRIDABLE size_t strxfrm(char *to, const char *from, size_t room) {
  if (room) copy_at_most(to, from, room - 1);
  return strlen(from);
}
