// The printf family. The host formats the values, so the text is exactly its C library's.
#include "device/libc/print.h"

#include "device/libc/mail.h"

#include <stdarg.h>

// A va_list is the address of the next argument.
#ifdef __AMDGCN__
enum { VARIADIC_ALIGNMENT = 4 };
#else
enum { VARIADIC_ALIGNMENT = 8 };
#endif

static Mail to_print(uint64_t stream, const char *format, const void *values, size_t alignment) {
  return (Mail){MAIL_PRINT, {stream}, {blob_of(format)}, {values, alignment}};
}

void print_message(const char *format, const void *values) {
  Mail mail = to_print(STREAM_ERROR, format, values, 8);
  mail_call(&mail);
}

void print_debug_message(const char *format, const void *values) {
  Mail mail = to_print(STREAM_ERROR, format, values, 8);
  mail_call_if_served(&mail);
}

__attribute__((noinline)) static int print(uint64_t stream, const char *format, const void *values,
                                           size_t alignment) {
  if (!format) return errno = EINVAL, -1;
  Mail mail = to_print(stream, format, values, alignment);
  return (int)mail_call(&mail);
}

// What clang 19 makes of printf.
INLINE int __llvm_omp_vprintf(const char *format, void *values, uint32_t size) {
  return print(STREAM_OUT, format, values, 8);
}

// For NVIDIA, clang 22 makes printf into this too. It takes the place of the driver's.
OVERRIDABLE INLINE int vprintf(const char *format, va_list list) {
  return print(STREAM_OUT, format, list, VARIADIC_ALIGNMENT);
}

OVERRIDABLE int vfprintf(FILE *stream, const char *format, va_list list) {
  return print((uintptr_t)stream, format, list, VARIADIC_ALIGNMENT);
}

OVERRIDABLE int vsnprintf(char *text, size_t room, const char *format, va_list list) {
  Mail mail = {MAIL_FORMAT, {room}, {blob_of(format)}, {list, VARIADIC_ALIGNMENT}, text};
  return (int)mail_call(&mail);
}

OVERRIDABLE int vsprintf(char *text, const char *format, va_list list) {
  return vsnprintf(text, SIZE_MAX, format, list);
}

#define RETURN_WITH_LIST(call)                                                                     \
  va_list list;                                                                                    \
  va_start(list, format);                                                                          \
  int length = call;                                                                               \
  va_end(list);                                                                                    \
  return length

OVERRIDABLE int printf(const char *format, ...) { RETURN_WITH_LIST(vprintf(format, list)); }

OVERRIDABLE int fprintf(FILE *stream, const char *format, ...) {
  RETURN_WITH_LIST(vfprintf(stream, format, list));
}

OVERRIDABLE int snprintf(char *text, size_t room, const char *format, ...) {
  RETURN_WITH_LIST(vsnprintf(text, room, format, list));
}

OVERRIDABLE int sprintf(char *text, const char *format, ...) {
  RETURN_WITH_LIST(vsprintf(text, format, list));
}

// What _FORTIFY_SOURCE makes of them.
int __vprintf_chk(int level, const char *format, va_list list) { return vprintf(format, list); }

int __vfprintf_chk(FILE *stream, int level, const char *format, va_list list) {
  return vfprintf(stream, format, list);
}

int __vsnprintf_chk(char *text, size_t room, int level, size_t known, const char *format,
                    va_list list) {
  return vsnprintf(text, room < known ? room : known, format, list);
}

int __vsprintf_chk(char *text, int level, size_t known, const char *format, va_list list) {
  return vsnprintf(text, known, format, list);
}

int __printf_chk(int level, const char *format, ...) { RETURN_WITH_LIST(vprintf(format, list)); }

int __fprintf_chk(FILE *stream, int level, const char *format, ...) {
  RETURN_WITH_LIST(vfprintf(stream, format, list));
}

int __snprintf_chk(char *text, size_t room, int level, size_t known, const char *format, ...) {
  RETURN_WITH_LIST(__vsnprintf_chk(text, room, level, known, format, list));
}

int __sprintf_chk(char *text, int level, size_t known, const char *format, ...) {
  RETURN_WITH_LIST(vsnprintf(text, known, format, list));
}
