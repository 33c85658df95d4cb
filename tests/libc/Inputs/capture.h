// Collects what a stretch of the program writes to standard output.
#pragma once

#include "check.h"

#include <sys/stat.h>

static FILE *captured;
static int real_output;

static inline void capture_begin(void) {
  fflush(stdout);
  real_output = dup(STDOUT_FILENO);
  if (!(captured = tmpfile()) || dup2(fileno(captured), STDOUT_FILENO) < 0) abort();
}

// It does not flush, so it has only what has left the process. The caller frees it.
static inline char *capture_end(void) {
  struct stat file;
  if (dup2(real_output, STDOUT_FILENO) < 0 || fstat(fileno(captured), &file) != 0) abort();
  char *text = (char *)calloc(file.st_size + 1, 1);
  if (!text || pread(fileno(captured), text, file.st_size, 0) != file.st_size) abort();
  close(real_output);
  fclose(captured);
  return text;
}

static inline void check_text(const char *got, const char *want) {
  if (strcmp(got, want) == 0) return;
  failed_checks++;
  size_t same = 0;
  while (got[same] == want[same]) same++;
  while (same && got[same - 1] != '\n') same--;
  fprintf(stderr, "got    %.200s\nwanted %.200s\n", got + same, want + same);
}
