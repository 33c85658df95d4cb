// The functions that run on the device give the host's results, on chosen and on random text.
// RUN: %cc -O1 -fno-builtin %s -o %t && %run %t
#include "check.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

enum { TEXTS = 600, ROOM = 64, RESULTS = 56 };

static char texts[TEXTS][ROOM] = {
    "",
    " \t-0",
    "+",
    "0x",
    "0x1g",
    "077",
    "9223372036854775807",
    "9223372036854775808",
    "-9223372036854775808",
    "-9223372036854775809",
    "18446744073709551616",
    "1e",
    "1e+",
    ".",
    "-.5",
    "5.",
    "0x.8p1",
    "0x1.00000000000008p0",
    "0x1.00000000000018p0",
    "9007199254740993",
    "9007199254740993.0000000000000000000001",
    "1e23",
    "1.7976931348623158e308",
    "1.7976931348623159e308",
    "2.2250738585072011e-308",
    "2.4703282292062327e-324",
    "2.4703282292062328e-324",
    "1e-400",
    "1e99999999999999999999",
    "3.4028235677973366e38",
    "7.0064923216240854e-46",
    "16777217",
    "INFINITY",
    "-infinit",
    "nan",
    "nan(",
    "Hello, World",
    "hello, wORLD",
    "\xe9t\xe9",
};

static void add_random_texts(void) {
  unsigned seed = 1;
  for (int i = 50; i < TEXTS; i++) {
    if (i % 2)
      snprintf(texts[i], ROOM, "%d.%d%de%d", rand_r(&seed) % 100, rand_r(&seed), rand_r(&seed),
               rand_r(&seed) % 660 - 330);
    else
      for (int at = rand_r(&seed) % 12; at--;)
        texts[i][at] = "0019aAfxXp.e-+ ,"[rand_r(&seed) % 16];
  }
}

#pragma omp declare target
static long sign(long n) { return (n > 0) - (n < 0); }
static long place(const void *found, const char *in) { return found ? (char *)found - in : -1; }
static int by_value(const void *a, const void *b) { return *(char *)a - *(char *)b; }

static long digest(const char *bytes, size_t size) {
  unsigned long sum = 0;
  for (size_t i = 0; i < size; i++) sum = sum * 31 + (unsigned char)bytes[i];
  return (long)sum;
}

static long *convert(const char *text, long *out) {
  char *end;
  for (int i = 0; i < 3; i++) {
    errno = 0;
    *out++ = strtol(text, &end, i * 18);
    *out++ = (end - text) * 2 + (errno == ERANGE);
  }
  errno = 0;
  *out++ = (long)strtoul(text, &end, 16);
  *out++ = (end - text) * 2 + (errno == ERANGE);
  errno = 0;
  *out++ = __builtin_bit_cast(long, strtod(text, &end));
  *out++ = (end - text) * 2 + (errno == ERANGE);
  *out++ = __builtin_bit_cast(int, strtof(text, NULL));
  *out++ = atol(text);
  return out;
}

static long *search(const char *text, const char *other, long *out) {
  *out++ = (long)strlen(text) * 100 + (long)strnlen(text, 5);
  *out++ = sign(strcmp(text, other)) * 3 + sign(strncmp(text, other, 2));
  *out++ = sign(strcasecmp(text, other)) * 3 + sign(memcmp(text, other, 9));
  *out++ = place(strchr(text, *other), text);
  *out++ = place(strrchr(text, *other), text);
  *out++ = place(memchr(text, *other, 7), text);
  *out++ = place(strstr(text, "01"), text);
  *out++ = place(strpbrk(text, other), text);
  *out++ = (long)strspn(text, other) * 100 + (long)strcspn(text, other);
  return out;
}

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.strcpy): it is what is tested
static long *change(const char *text, const char *other, long *out) {
  char buffer[3 * ROOM], *rest, *copy = strdup(text);
  memset(buffer, '#', sizeof buffer);
  *out++ = digest(strncat(strcat(strcpy(buffer, copy), other), text, 3), sizeof buffer);
  free(copy);
  *out++ = place(strtok_r(buffer, ",. ", &rest), buffer);
  *out++ = place(strtok_r(NULL, ",. ", &rest), buffer);
  memmove(buffer + 3, strncpy(buffer, other, 10), 20);
  *out++ = digest(buffer, sizeof buffer);
  *out++ = place(memccpy(buffer, text, '.', 9), buffer) * 100 +
           place(stpncpy(buffer + 9, other, 9), buffer);
  *out++ = (long)strxfrm(buffer + ROOM, text, ROOM) + digest(buffer, sizeof buffer);
  rest = buffer + ROOM;
  *out++ = digest(strsep(&rest, "e."), ROOM);
  *out++ = place(rest, buffer);
  qsort(buffer, 30, 1, by_value);
  *out++ = digest(buffer, 30) + !bsearch("a", buffer, 30, 1, by_value);
  return out;
}
// NOLINTEND(clang-analyzer-security.insecureAPI.strcpy)

static void exercise(const char *text, const char *other, int c, long *out) {
  out = change(text, other, search(text, other, convert(text, out)));
  const int classes[] = {isalnum(c), isalpha(c), isblank(c),   iscntrl(c), isdigit(c), isgraph(c),
                         islower(c), isprint(c), (ispunct)(c), isspace(c), isupper(c), isxdigit(c)};
  for (int i = 0; i < 12; i++) *out++ = !!classes[i];
  *out = tolower(c) * 1000 + toupper(c);
}
#pragma omp end declare target

int main(void) {
  static long got[TEXTS][RESULTS];
  add_random_texts();
#pragma omp target teams distribute parallel for map(to : texts) map(got) thread_limit(64)
  for (int i = 1; i < TEXTS; i++) exercise(texts[i - 1], texts[i], i % 257 - 1, got[i]);
  for (int i = 1; i < TEXTS; i++) {
    long wanted[RESULTS] = {0};
    exercise(texts[i - 1], texts[i], i % 257 - 1, wanted);
    for (int r = 0; r < RESULTS; r++)
      if (got[i][r] != wanted[r] && failed_checks++ < 20)
        fprintf(stderr, "result %d for '%s' is %#lx, not %#lx\n", r, texts[i - 1], got[i][r],
                wanted[r]);
  }
  return verdict();
}
