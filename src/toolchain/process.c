#include "toolchain/process.h"

#include "command/system.h"

#include <stdio.h>
#include <string.h>

// Fields of /proc/PID/stat, counted from the one after the name.
enum { PARENT_FIELD = 1, START_FIELD = 19 };

Process process_numbered(pid_t number) {
  char line[1024] = "";
  FILE *file = fopen(string_format("/proc/%d/stat", number), "r");
  if (!file) return (Process){0};
  const char *name = fgets(line, sizeof line, file) ? strchr(line, '(') : NULL;
  const char *end = strrchr(line, ')');
  fclose(file);
  Words fields = {0};
  if (name && end) words_add_split(&fields, end + 1, " ");
  if (fields.count <= START_FIELD) return (Process){0};
  const char *program = realpath(string_format("/proc/%d/exe", number), NULL);
  return (Process){string_format("%.*s", (int)(end - name - 1), name + 1), program ? program : "",
                   string_format("%d %s", number, fields.items[START_FIELD]),
                   (pid_t)strtol(fields.items[PARENT_FIELD], NULL, 10)};
}
