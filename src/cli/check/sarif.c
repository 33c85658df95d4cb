#include "cli/check/sarif.h"

#include "cli/check/sarif_location.h"
#include "cli/child.h"
#include "cli/cli.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define TOOL_NAME "ferry check"
#define SCHEMA                                                                                     \
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// A pipe or a terminal loses nothing, and neither does an empty file.
Error *sarif_check_path(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size) return NULL;
  json_t *log = json_load_file(path, 0, NULL);
  const char *tool = "";
  json_unpack(log, "{s[{s{s{ss}}}]}", "runs", "tool", "driver", "name", &tool);
  bool is_ours = strcmp(tool, TOOL_NAME) == 0;
  json_decref(log);
  if (is_ours) return NULL;
  return error_advise(error_new(ERROR_INVALID, "%s is in the way, and is not Ferry's", path),
                      "move it, or give --sarif another file");
}

// In a message a single brace would start a placeholder, and "[text](" a link.
static json_t *message_of(const char *text) {
  char *escaped = string_format("%*s", (int)(2 * strlen(text)), ""), *end = escaped;
  for (; *text; text++) {
    *end++ = *text;
    if (*text == '{' || *text == '}') *end++ = *text;
    if (*text == ']' && text[1] == '(') *end++ = ' ';
  }
  *end = '\0';
  return json_pack("{so}", "text", json_of_text(escaped));
}

static json_t *result_of(const Finding *finding) {
  json_t *places = json_array(), *related = json_array();
  if (*finding->summary.file.chars)
    json_array_append_new(places, sarif_location_of(&finding->summary));
  for (size_t i = 0; i < finding->detail_count; i++) {
    json_t *location = sarif_location_of(&finding->details[i]);
    json_object_set_new(location, "id", json_of_count(i));
    json_object_set_new(location, "message", message_of(finding->details[i].text.chars));
    json_array_append_new(related, location);
  }
  const char *text = string_format("%s. Fix: %s.", finding->summary.text.chars, finding->fix.chars);
  json_t *result = json_pack("{sssisssosososo}", "ruleId", finding_kind_name(finding->kind),
                             "ruleIndex", finding->kind, "level", severity_name(finding->severity),
                             "message", message_of(text), "locations", places, "relatedLocations",
                             related, "occurrenceCount", json_of_count(MAX(finding->count, 1)));
  // Either every result has this list, or none.
  json_object_set_new(result, "suppressions",
                      finding->is_suppressed ? json_pack("[{ss}]", "kind", "external")
                                             : json_array());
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

static void notify(json_t *notifications, const char *level, const char *text) {
  json_array_append_new(notifications, json_pack("{ssso}", "level", level, "message",
                                                 message_of(string_format("%s.", text))));
}

static json_t *invocation_of(const Journal *journal, const Words *notices, int status) {
  json_t *notifications = json_array();
  FOR_EACH (notice, notices) notify(notifications, "warning", *notice);
  uint64_t unlisted = 0;
  for (size_t i = 0; i < COUNT_OF(journal->unlisted); i++) unlisted += journal->unlisted[i];
  if (unlisted)
    notify(notifications, "warning",
           string_format("only the first %d findings are listed", MOST_FINDINGS));
  if (WIFSIGNALED(status))
    notify(notifications, "error", string_format("the program %s", child_outcome(status)));
  return json_pack("{sbso}", "executionSuccessful", !WIFSIGNALED(status),
                   "toolExecutionNotifications", notifications);
}

json_t *sarif_of(const Journal *journal, const Words *notices, int status) {
  json_t *results = json_array();
  for (size_t i = 0; i < journal->finding_count; i++)
    json_array_append_new(results, result_of(&journal->findings[i]));
  json_t *tool = json_pack("{s{ssssso}}", "driver", "name", TOOL_NAME, "version", FERRY_VERSION,
                           "rules", rules());
  return json_pack("{sssss[{sososss[o]so}]}", "$schema", SCHEMA, "version", "2.1.0", "runs", "tool",
                   tool, "originalUriBaseIds", sarif_base_uris(), "columnKind", "unicodeCodePoints",
                   "invocations", invocation_of(journal, notices, status), "results", results);
}
