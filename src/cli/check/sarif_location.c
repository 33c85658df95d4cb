#include "cli/check/sarif_location.h"

#include "cli/cli.h"
#include "command/system.h"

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
  words_add_split(&parts, string_format("%s%s", *path == '/' ? "" : working_directory(), path),
                  "/");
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
  for (size_t i = 0, length = strlen(path); i < length; i++) {
    unsigned char byte = (unsigned char)path[i];
    end += sprintf(end, isalnum(byte) || strchr("/-._~", byte) ? "%c" : "%%%02X", byte);
  }
  return json_stringn(uri, (size_t)(end - uri));
}

static json_t *artifact_of(const char *file) {
  const char *path = plain_path(file), *below = word_after(path, working_directory());
  if (!below) return json_pack("{so}", "uri", uri_of(path));
  return json_pack("{soss}", "uri", uri_of(below), "uriBaseId", SOURCE_ROOT);
}

// The compilers count bytes. Without the source, each is taken for a character.
static unsigned column_of(const Remark *remark) {
  Bytes source = {0};
  error_free(file_map(remark->file.chars, &source));
  size_t at = 0;
  for (unsigned line = 1; line < remark->line && at < source.size;)
    line += source.data[at++] == '\n';
  unsigned column = remark->column;
  for (size_t end = MIN(at + column - 1, source.size); at < end && source.data[at] != '\n'; at++)
    column -= (source.data[at] & 0xc0) == 0x80;
  return column;
}

json_t *sarif_location_of(const Remark *remark) {
  if (!*remark->file.chars) return json_object();
  json_t *region =
      remark->line ? json_pack("{so}", "startLine", json_of_count(remark->line)) : NULL;
  if (region && remark->column)
    json_object_set_new(region, "startColumn", json_of_count(column_of(remark)));
  return json_pack("{s{soso*}}", "physicalLocation", "artifactLocation",
                   artifact_of(remark->file.chars), "region", region);
}

json_t *sarif_base_uris(void) {
  return json_pack("{s{so}}", SOURCE_ROOT, "uri", uri_of(working_directory()));
}
