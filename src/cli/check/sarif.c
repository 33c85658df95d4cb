#include "cli/check/sarif.h"

#include "cli/cli.h"

#include <ctype.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SOURCE_ROOT "SRCROOT" // the working directory, from which relative paths start

static json_t *uri_of(const char *path) {
  const char *uri = *path == '/' ? "file://" : "";
  for (const unsigned char *at = (const unsigned char *)path; *at; at++)
    uri = string_format(isalnum(*at) || strchr("/-._~", *at) ? "%s%c" : "%s%%%02X", uri, *at);
  return json_string(uri);
}

// In a message a single brace would start a placeholder.
static json_t *message_of(const char *text) {
  char *escaped = string_format("%*s", (int)(2 * strlen(text)), ""), *end = escaped;
  for (; *text; *end++ = *text++)
    if (*text == '{' || *text == '}') *end++ = *text;
  *end = '\0';
  return json_pack("{so}", "text", json_of_text(escaped));
}

static json_t *location_of(const Remark *remark) {
  json_t *file = json_pack("{so}", "uri", uri_of(remark->file.chars));
  if (*remark->file.chars != '/') json_object_set_new(file, "uriBaseId", json_string(SOURCE_ROOT));
  json_t *region = json_pack("{si}", "startLine", (int)MAX(remark->line, 1));
  if (remark->column) json_object_set_new(region, "startColumn", json_of_count(remark->column));
  return json_pack("{s{soso}}", "physicalLocation", "artifactLocation", file, "region", region);
}

static json_t *result_of(const Finding *finding) {
  json_t *places = json_array(), *related = json_array();
  if (*finding->summary.file.chars) json_array_append_new(places, location_of(&finding->summary));
  for (size_t i = 0; i < finding->detail_count; i++) {
    json_t *location = location_of(&finding->details[i]);
    json_object_set_new(location, "id", json_of_count(i));
    json_object_set_new(location, "message", message_of(finding->details[i].text.chars));
    json_array_append_new(related, location);
  }
  const char *text = string_format("%s. Fix: %s.", finding->summary.text.chars, finding->fix.chars);
  json_t *result = json_pack("{sssisssosososo}", "ruleId", finding_kind_name(finding->kind),
                             "ruleIndex", finding->kind, "level", severity_name(finding->severity),
                             "message", message_of(text), "locations", places, "relatedLocations",
                             related, "occurrenceCount", json_of_count(MAX(finding->count, 1)));
  if (finding->is_suppressed)
    json_object_set_new(result, "suppressions", json_pack("[{ss}]", "kind", "external"));
  return result;
}

static json_t *rules(void) {
  json_t *all = json_array();
#define ADD_RULE(constant, name, description)                                                      \
  json_array_append_new(                                                                           \
      all, json_pack("{ssso}", "id", name, "shortDescription", message_of(description)));
  EACH_FINDING_KIND(ADD_RULE)
#undef ADD_RULE
  return all;
}

static json_t *invocation_of(const Words *notices, int status) {
  json_t *notifications = json_array();
  FOR_EACH (notice, notices)
    json_array_append_new(notifications,
                          json_pack("{ssso}", "level", "warning", "message", message_of(*notice)));
  return json_pack("{sbso}", "executionSuccessful", !WIFSIGNALED(status),
                   "toolExecutionNotifications", notifications);
}

json_t *sarif_of(const Journal *journal, const Words *notices, int status) {
  json_t *results = json_array();
  for (size_t i = 0; i < journal->finding_count; i++)
    json_array_append_new(results, result_of(&journal->findings[i]));
  const char *folder = get_current_dir_name();
  json_t *root = uri_of(folder && folder[1] ? string_format("%s/", folder) : "/");
  json_t *tool = json_pack("{s{ssssso}}", "driver", "name", "ferry check", "version", FERRY_VERSION,
                           "rules", rules());
  return json_pack("{sssss[{sos{s{so}}s[o]so}]}", "$schema",
                   "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                   "tool", tool, "originalUriBaseIds", SOURCE_ROOT, "uri", root, "invocations",
                   invocation_of(notices, status), "results", results);
}
