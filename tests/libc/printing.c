// Device code prints what the host would, from any number of threads, and can end the process.
// RUN: %cc -O2 %s -o %t && %run %t
#include "Inputs/capture.h"

#include <assert.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>

enum { TEAMS = 100, THREADS = 100, LONG_TEXT = 5000 };

#pragma omp declare target
static int print_listed(const char *format, ...) {
  va_list list;
  va_start(list, format);
  int length = vfprintf(stdout, format, list);
  va_end(list);
  return length;
}

static void print_everything(const char *long_text) {
  char unended[3] = {'a', 'b', 'c'}, small[8];
  int count = 0;
  signed char tiny_count = 0;
  printf("plain, 100%%\n");
  printf("%d %i %u %x %X %#o %c\n", INT_MIN, 7, UINT_MAX, 0xbeef, 0xbeef, 8, 'z');
  printf("%hhd %hu %ld %llu %zu %zd %jd %td\n", (signed char)-3, (unsigned short)65535, LONG_MIN,
         ULLONG_MAX, SIZE_MAX, (ssize_t)-5, INTMAX_MAX, (ptrdiff_t)-9);
  printf("%d %f %d %.17g %e %G %a %f\n", 1, 0.1f, 2, 1.0 / 3, 1e300, 1e-10, 0.75, __builtin_inf());
  printf("[%-6d] [%+06d] [% d] [%*d] [%-*.*f] [%.*s]\n", 1, 2, 3, -4, 5, 9, 2, 2.5, -1, "all");
  printf("%s %.3s %.*s %5s %ls %lc %p %p\n", "", unended, 2, unended, "x", L"wide", L'w',
         (void *)0x1234, (void *)0);
  printf("%3$s %1$d %2$*4$.*1$f %3$.2s %5$zu\n", 1, 2.25, "third", 8, (size_t)5 << 40);
  printf("%qd %C %S %d\n", 1ll << 40, L'c', L"wide", 7);
  puts(strerror(2));
  printf("ab%ncd%hhn\n", &count, &tiny_count);
  printf("%d %d %d\n", count, tiny_count, printf("%s|%s\n", long_text, long_text + 1));
  fprintf(stdout, "%d %lf %c %zu %s\n", 1, 2.0, '3', (size_t)4, "5");
  printf("%d\n", print_listed("%c %g %d %lld\n", 'a', 1.5, -2, 1ll << 40));
  printf("%d %s\n", snprintf(small, sizeof small, "%d-%s", 12345, long_text), small);
  printf("%d %d %s\n", snprintf(NULL, 0, "%8.3f", 1.0), sprintf(small, "%03x", 10), small);
  puts("a line");
  fputs("no newline, ", stdout);
  fwrite("some bytes", 5, 2, stdout);
  putchar('!');
  fputc('\n', stdout);
}
#pragma omp end declare target

static void check_conversions(void) {
  static char text[LONG_TEXT];
  for (int i = 0; i < LONG_TEXT - 1; i++) text[i] = (char)('a' + i % 23);
  capture_begin();
  print_everything(text);
  fflush(stdout);
  char *wanted = capture_end();
  capture_begin();
#pragma omp target map(to : text)
  print_everything(text);
  char *got = capture_end();
  CHECK(strlen(wanted) > 2ul * LONG_TEXT);
  check_text(got, wanted);
  free(got);
  free(wanted);
}

#define LINE "line %d of %zu, %.1f, %s"
#define LINE_VALUES(i) i, (size_t)(i) << 33, (i) / 2.0, (i) % 2 ? "odd" : "even"

// Each of lines 0 to `count` - 1 must be there once, and whole.
static void check_lines(int count) {
  char *text = capture_end(), *seen = calloc(count, 1), wanted[100];
  int lines = 0;
  for (char *rest, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    int i = (int)strtol(line + strcspn(line, " "), NULL, 10);
    snprintf(wanted, sizeof wanted, LINE, LINE_VALUES(i));
    if (failed_checks < 5) check_text(line, wanted);
    CHECK(i >= 0 && i < count && !seen[i]++);
    lines++;
  }
  CHECK_EQUAL(lines, count);
  free(seen);
  free(text);
}

static void check_many_threads(void) {
  capture_begin();
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS)
  for (int i = 0; i < TEAMS * THREADS; i++) printf(LINE "\n", LINE_VALUES(i));
  check_lines(TEAMS * THREADS);
}

// The largest teams, whose threads have the fewest registers, and a main thread with its workers.
static void check_kernels_at_once(void) {
  capture_begin();
#pragma omp target parallel for thread_limit(1024) num_threads(1024) nowait
  for (int i = 0; i < 1024; i++) printf(LINE "\n", LINE_VALUES(i));
#pragma omp target teams distribute num_teams(4) thread_limit(64) nowait
  for (int first = 1024; first < 1424; first += 50) {
    printf(LINE "\n", LINE_VALUES(first));
#pragma omp parallel for
    for (int i = first + 1; i < first + 50; i++) printf(LINE "\n", LINE_VALUES(i));
  }
#pragma omp taskwait
  check_lines(1424);
}

static void check_order_with_host(void) {
  capture_begin();
  for (int i = 0; i < 6; i += 2) {
    printf("%d ", i);
#pragma omp target
    printf("%d ", i + 1);
    usleep(i * 2000); // the last kernel has to wake the serving thread
  }
  char *text = capture_end();
  check_text(text, "0 1 2 3 4 5 ");
  free(text);
}

static void fail_assertion(int value) {
#pragma omp target
  {
    printf("on the way %d\n", value);
    fprintf(stderr, "last words\n");
    assert(value == 0);
  }
}

static void fault(void) {
  int *volatile nowhere = (int *)8, *address = nowhere;
#pragma omp target is_device_ptr(address)
  *address = printf("on the way %d\nlast words\n", 1);
}

static void say_goodbye(void) { printf(", from a handler"); }

// Its kernel could only wait for the one that has called exit.
static void offload_late(void) {
#pragma omp target
  printf(", from another kernel");
}

static void leave(void) {
  atexit(offload_late);
  atexit(say_goodbye);
  printf("from the host, ");
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(64)
  for (int i = 0; i < 128; i++)
    if (i == 70) printf("from the device"), exit(42);
}

static void check_last_words(const char *name, const char *message) {
  char output[4096];
  int status = run_case(name, output, sizeof output);
  int is_right = WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT &&
                 strstr(output, "on the way 1\n") && strstr(output, "last words\n") &&
                 strstr(output, message);
  if (!is_right) failed_checks++, fprintf(stderr, "%s: status %d and:\n%s", name, status, output);
}

static void check_endings(void) {
  check_last_words("assert", "value == 0");
  check_last_words("fault", "ferry: error: ");
  char output[4096];
  int status = run_case("exit", output, sizeof output);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 42);
  check_text(output, "from the host, from the device, from a handler");
}

int main(int argc, char **argv) {
  if (argc > 1) {
    if (strcmp(argv[1], "assert") == 0) fail_assertion(1);
    if (strcmp(argv[1], "fault") == 0) fault();
    if (strcmp(argv[1], "exit") == 0) leave();
    return 0;
  }
  check_endings();
  check_conversions();
  check_order_with_host();
  check_many_threads();
  check_kernels_at_once();
  return verdict();
}
