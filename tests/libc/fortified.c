// Distributions build everything with _FORTIFY_SOURCE, which renames calls of the C library.
// RUN: %cc -O2 -D_FORTIFY_SOURCE=2 %s -o %t && %run %t
#include "check.h"

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.strcpy): it is what is tested
static void join(const char *word, size_t size, char joined[16]) {
#pragma omp target map(to : word[0 : size]) map(from : joined[0 : 16])
  {
    char text[12];
    memset(text, 0, size);
    strncat(strcat(strcpy(text, word), "-"), word, size - 3);
    snprintf(joined, 16, "%s", (char *)memmove(text, text + 1, size + 3));
  }
}
// NOLINTEND(clang-analyzer-security.insecureAPI.strcpy)

static void overflow(void) { join("too long for it", 16, (char[16]){0}); }

int main(int argc, char **argv) {
  CHECK_ABORTS(overflow, "would overflow a buffer");
  if (argc > 1) return 1;
  char joined[16];
  join("word", 5, joined);
  CHECK(strcmp(joined, "ord-wo") == 0);

  int first = 0, second = 0, again = 0;
#pragma omp target map(from : first, second, again)
  {
    // NOLINTBEGIN(*-msc*, *-predictable-*, bugprone-random-generator-seed): a fixed seed is the point
    srand(7), first = rand(), second = rand();
    srand(7), again = rand();
    // NOLINTEND(*-msc*, *-predictable-*, bugprone-random-generator-seed)
  }
  CHECK(first >= 0 && second >= 0 && first != second && first == again);
  return verdict();
}
