// What _FORTIFY_SOURCE makes of calls whose destination has a known size, `room`. Those of the
// printf family are in print.c.
#include "device/libc/libc.h"
#include "device/support/fault.h"

char *stpcpy(char *to, const char *from), *stpncpy(char *to, const char *from, size_t size);
char *strncat(char *to, const char *from, size_t most);
char *fgets(char *line, int room, FILE *stream);
size_t fread(void *items, size_t size, size_t count, FILE *stream);

static INLINE void check(size_t size, size_t room) {
  if (size > room)
    fail("a call of the C library would overflow a buffer", "make the buffer larger");
}

INLINE void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) {
  return check(size, room), __builtin_memcpy(to, from, size);
}

INLINE void *__mempcpy_chk(void *to, const void *from, size_t size, size_t room) {
  return (char *)__memcpy_chk(to, from, size, room) + size;
}

INLINE void *__memmove_chk(void *to, const void *from, size_t size, size_t room) {
  return check(size, room), __builtin_memmove(to, from, size);
}

INLINE void *__memset_chk(void *to, int byte, size_t size, size_t room) {
  return check(size, room), __builtin_memset(to, byte, size);
}

char *__stpcpy_chk(char *to, const char *from, size_t room) {
  return check(strlen(from) + 1, room), stpcpy(to, from);
}

char *__stpncpy_chk(char *to, const char *from, size_t size, size_t room) {
  return check(size, room), stpncpy(to, from, size);
}

char *__strcpy_chk(char *to, const char *from, size_t room) {
  return __stpcpy_chk(to, from, room), to;
}

char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) {
  return __stpncpy_chk(to, from, size, room), to;
}

char *__strncat_chk(char *to, const char *from, size_t most, size_t room) {
  return check(strlen(to) + strnlen(from, most) + 1, room), strncat(to, from, most);
}

char *__strcat_chk(char *to, const char *from, size_t room) {
  return __strncat_chk(to, from, SIZE_MAX, room);
}

char *__fgets_chk(char *line, size_t room, int size, FILE *stream) {
  return check(size < 0 ? 0 : (size_t)size, room), fgets(line, size, stream);
}

size_t __fread_chk(void *items, size_t room, size_t size, size_t count, FILE *stream) {
  if (size) check(count, room / size);
  return fread(items, size, count, stream);
}
