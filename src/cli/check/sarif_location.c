#include "cli/check/sarif_location.h"

#include "cli/cli.h"
#include "command/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SOURCE_ROOT "SRCROOT"

// With a slash at its end.
static const char *working_directory(void) {
  static const char *path;
  if (path) return path;
  const char *folder = getcwd(NULL, 0);
  return path = folder && folder[1] ? string_format("%s/", folder) : "/";
}

// A URI may have no "..", and only the file system knows where one leads after a link.
static const char *plain_path(const char *path) {
  Words parts = {0}, kept = {0};
  words_add_split(&parts, string_format("%s%s", *path == '/' ? "" : working_directory(), path), "/");
  const char *real = words_contain(&parts, "..") ? realpath(path, NULL) : NULL;
  if (real) return real;
  FOR_EACH (part, &parts) {
    if (strcmp(*part, "..") == 0)
      kept.count -= kept.count != 0;
    else if (**part && strcmp(*part, ".") != 0)
      ADD(&kept, *part);
  }
  return string_format("/%s", words_join(&kept, "/"));
}

static json_t *uri_of(const char *path) {
  char *uri = string_format("file://%*s", (int)(3 * strlen(path)), "");
  char *end = *path == '/' ? uri + strlen("file://") : uri;
  for (const unsigned char *at = (const unsigned char *)path; *at; at++)
    end += sprintf(end, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
  return json_stringn(uri, (size_t)(end - uri));
}

static json_t *artifact_of(const char *file) {
  const char *path = plain_path(file), *below = word_after(path, working_directory());
  if (!below) return json_pack("{so}", "uri", uri_of(path));
  return json_pack("{soss}", "uri", uri_of(below), "uriBaseId", SOURCE_ROOT);
}

// The compilers count bytes. Without the source, each is taken for a character.
static unsigned column_of(const Remark *remark) {
  FILE *source = fopen(remark->file.chars, "re");
  if (!source) return remark->column;
  unsigned line = 1, column = remark->column;
  for (int byte; line < remark->line && (byte = getc(source)) != EOF;) line += byte == '\n';
  for (unsigned place = 1; place < remark->column; place++) {
    int byte = getc(source);
    if (byte == EOF || byte == '\n') break;
    column -= (byte & 0xc0) == 0x80;
  }
  fclose(source);
  return column;
}

json_t *sarif_location_of(const Remark *remark) {
  if (!*remark->file.chars) return json_object();
  json_t *region = remark->line ? json_pack("{so}", "startLine", json_of_count(remark->line)) : NULL;
  if (region && remark->column)
    json_object_set_new(region, "startColumn", json_of_count(column_of(remark)));
  return json_pack("{s{soso*}}", "physicalLocation", "artifactLocation",
                   artifact_of(remark->file.chars), "region", region);
}

json_t *sarif_base_uris(void) {
  return json_pack("{s{so}}", SOURCE_ROOT, "uri", uri_of(working_directory()));
}
