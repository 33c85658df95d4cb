// Where libstdc++ would throw or abort, the kernel ends with the same words.
#include "device/library/library.h"

#include <stdarg.h>

_Noreturn void __ferry_fail(const char *cause, const char *detail, const char *file, uint32_t line,
                            const char *remedy);

#define ENDS OVERRIDABLE __attribute__((cold, noinline)) _Noreturn void
#define THREW(type, what) __ferry_fail("it threw std::" #type, what, NULL, 0, NULL)

// `length` is that of the function's name, which mangling puts before it.
#define THROWS(length, type)                                                                       \
  ENDS _ZSt##length##__throw_##type##v(void) { THREW(type, NULL); }
#define THROWS_MESSAGE(length, type)                                                               \
  ENDS _ZSt##length##__throw_##type##PKc(const char *what) { THREW(type, what); }

THROWS(17, bad_alloc)
THROWS(28, bad_array_new_length)
THROWS(16, bad_cast)
THROWS(21, bad_exception)
THROWS(25, bad_function_call)
THROWS(18, bad_typeid)
THROWS_MESSAGE(20, domain_error)
THROWS_MESSAGE(24, invalid_argument)
THROWS_MESSAGE(20, length_error)
THROWS_MESSAGE(19, logic_error)
THROWS_MESSAGE(20, out_of_range)
THROWS_MESSAGE(22, overflow_error)
THROWS_MESSAGE(19, range_error)
THROWS_MESSAGE(21, runtime_error)
THROWS_MESSAGE(23, underflow_error)

ENDS _ZSt19__throw_ios_failurePKc(const char *what) { THREW(ios_base::failure, what); }
ENDS _ZSt19__throw_ios_failurePKci(const char *what, int code) { THREW(ios_base::failure, what); }
ENDS _ZSt20__throw_future_errori(int code) { THREW(future_error, NULL); }
ENDS _ZSt20__throw_system_errori(int code) { THREW(system_error, NULL); }
ENDS __cxa_throw_bad_array_new_length(void) { THREW(bad_array_new_length, NULL); }
ENDS __cxa_bad_cast(void) { THREW(bad_cast, NULL); }
ENDS __cxa_bad_typeid(void) { THREW(bad_typeid, NULL); }

enum { MOST_DIGITS = 20, ROOM = 224 };

static char *put_number(char *to, size_t number) {
  size_t digits = 1;
  for (size_t rest = number; (rest /= 10);) digits++;
  for (size_t i = digits; i-- > 0; number /= 10) to[i] = (char)('0' + number % 10);
  return to + digits;
}

// libstdc++'s formats have only %zu and %s.
ENDS _ZSt24__throw_out_of_range_fmtPKcz(const char *format, ...) {
  char text[ROOM + MOST_DIGITS], *to = text;
  va_list arguments;
  va_start(arguments, format);
  for (const char *at = format; *at && to < text + ROOM; at++) {
    if (at[0] == '%' && at[1] == 'z') {
      to = put_number(to, va_arg(arguments, size_t));
      at += 2;
    } else if (at[0] == '%' && at[1] == 's') {
      for (const char *from = va_arg(arguments, const char *); *from && to < text + ROOM;)
        *to++ = *from++;
      at++;
    } else {
      *to++ = *at;
    }
  }
  va_end(arguments);
  *to = '\0';
  THREW(out_of_range, text);
}

ENDS _ZSt21__glibcxx_assert_failPKciS0_S0_(const char *file, int line, const char *function,
                                           const char *condition) {
  __ferry_fail("an assertion of the C++ library failed", condition, file, (uint32_t)line, NULL);
}

ENDS _ZSt9terminatev(void) { __ferry_fail("it called std::terminate", NULL, NULL, 0, NULL); }

ENDS __cxa_deleted_virtual(void) {
  __ferry_fail("it called a deleted virtual function", NULL, NULL, 0, NULL);
}
