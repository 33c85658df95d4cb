#include "base/spelling.h"

#include "base/util.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 63 };

static bool is_same(char a, char b) {
  return toupper((unsigned char)a) == toupper((unsigned char)b);
}

// cost[i][j] turns the first i letters of `typed` into the first j of `meant`.
size_t spelling_distance(const char *typed, const char *meant) {
  size_t rows = strlen(typed), columns = strlen(meant);
  if (MAX(rows, columns) > LONGEST_WORD) return SIZE_MAX;
  uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};
  for (size_t i = 0; i <= LONGEST_WORD; i++) cost[i][0] = cost[0][i] = (uint8_t)i;
  for (size_t i = 1; i <= rows; i++) {
    for (size_t j = 1; j <= columns; j++) {
      int least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
      least = MIN(least, cost[i - 1][j - 1] + !is_same(typed[i - 1], meant[j - 1]));
      if (i > 1 && j > 1 && is_same(typed[i - 1], meant[j - 2]) &&
          is_same(typed[i - 2], meant[j - 1]))
        least = MIN(least, cost[i - 2][j - 2] + 1);
      cost[i][j] = (uint8_t)least;
    }
  }
  return cost[rows][columns];
}
