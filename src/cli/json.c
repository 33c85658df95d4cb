#include "cli/json.h"

#include "cli/cli.h"

json_t *json_of_text(const char *text) {
  json_t *string = json_string(text);
  if (string) return string;
  char *ascii = string_format("%s", text);
  for (char *byte = ascii; *byte; byte++)
    if (*byte & 0x80) *byte = '?';
  return json_string(ascii);
}
