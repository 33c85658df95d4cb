#include "toolchain/choice.h"

#include "base/log.h"
#include "base/options.h"
#include "command/system.h"
#include "toolchain/archs.h"
#include "toolchain/build_folder.h"
#include "toolchain/fortran_line.h"
#include "toolchain/link_choice.h"
#include "toolchain/notice.h"

#include <string.h>
#include <unistd.h>

// In one spelling, and with "native" as what it means on this machine. NULL for a list that is
// absent or has a mistake.
static const char *plain_devices(const char *list) {
  Archs archs = {0};
  Error *error = list ? archs_add(&archs, list) : NULL;
  bool is_usable = !error && !archs_are_empty(&archs);
  error_free(error);
  return is_usable ? archs_name(&archs) : NULL;
}

// The build may have another PATH, and has another current folder.
static const char *plain_compiler(const char *name) {
  const char *path = name ? program_find(name) : NULL;
  if (!path) return name;
  return *path == '/' ? path : string_format("%s/%s", getcwd(NULL, 0), path);
}

// A mistake is recorded too, so that the build reports it and does not go on with the old choice.
static void record_environment(void) {
  const char *devices = plain_devices(options.build_for);
  build_folder_record("FERRY_FOR", devices ? devices : options.build_for);
  build_folder_record("FERRY_COMPILER", plain_compiler(options.compiler));
}

static void notice_override(const char *variable, const char *now, Recorded recorded) {
  if (!now || !recorded.value || strcmp(now, recorded.value) == 0) return;
  notice("warning",
         error_advise(error_new(ERROR_INVALID, "%s is %s, but was %s when %s was configured",
                                variable, now, recorded.value, recorded.folder),
                      "unset it, or configure the folder again with it"),
         string_format("What is compiled now follows %s=%s.", variable, now));
}

static void notice_unheeded_flags(const CommandLine *line, Recorded recorded) {
  if (!line->names_devices) return;
  Words kept = {0};
  words_add_split(&kept, recorded.value, ",");
  FOR_EACH (target, &line->offload_targets) {
    if (words_contain(&kept, *target)) continue;
    notice("note",
           error_advise(error_new(ERROR_INVALID,
                                  "the flags ask for %s, but %s was configured with FERRY_FOR=%s",
                                  *target, recorded.folder, recorded.value),
                        "to change that, configure it again with another FERRY_FOR"),
           string_format("Building for %s.", recorded.value));
    return;
  }
}

static Error *take_devices(CommandLine *line, const char *list, const char *source) {
  line->default_for = list;
  return error_wrap(archs_add(&(Archs){0}, list), "%s", source);
}

// libtool drops --for from a link, so the objects may know a newer choice than the record does.
static bool objects_decide(const CommandLine *line, const LinkChoice *objects, bool only_links,
                           bool has_record) {
  if (has_record) return only_links && objects->has_kernels;
  if (only_links) return objects->devices.count && !line->names_devices;
  return objects->has_kernels && !line->offload_targets.count;
}

static Error *complete_devices(CommandLine *line, const LinkChoice *objects, bool only_links) {
  if (line->for_list || line->checks) return NULL;
  Recorded recorded = build_folder_recall("FERRY_FOR");
  if (options.build_for) {
    if (command_line_makes_code(line))
      notice_override("FERRY_FOR", plain_devices(options.build_for), recorded);
    return take_devices(line, options.build_for, "FERRY_FOR");
  }
  if (objects_decide(line, objects, only_links, recorded.value)) {
    line->default_for = words_join(&objects->devices, ",");
    if (objects->loss)
      log_error("warning", objects->loss, string_format("Linking for %s.", line->default_for));
    return NULL;
  }
  if (!recorded.value) return NULL;
  if (command_line_makes_code(line)) notice_unheeded_flags(line, recorded);
  return take_devices(line, recorded.value,
                      string_format("FERRY_FOR, as %s was configured", recorded.folder));
}

// Returns whether the user has named it for this very command.
static bool complete_compiler(CommandLine *line) {
  if (line->compiler) return true;
  Recorded recorded = build_folder_recall("FERRY_COMPILER");
  if (command_line_makes_code(line))
    notice_override("FERRY_COMPILER", plain_compiler(options.compiler), recorded);
  line->compiler = options.compiler ? options.compiler : recorded.value;
  return options.compiler;
}

static LinkChoice follow_objects(CommandLine *line, Language language, bool keeps_compiler) {
  Compiler usual;
  Error *absent = compiler_find(line->compiler, language, &usual);
  Words recorded = {0};
  const char *devices = build_folder_recall("FERRY_FOR").value;
  if (devices) words_add_split(&recorded, devices, ",");
  LinkChoice objects = link_choice_of(line, absent ? NULL : usual.tools, &recorded);
  const Release *release = release_numbered(objects.release);
  bool can_serve = release && (language != LANGUAGE_FORTRAN || release->has_flang);
  if (!keeps_compiler && can_serve && (absent || usual.release != release)) {
    const char *name = string_format("%u", release->number);
    Error *unusable = compiler_find(name, language, &usual);
    if (!unusable) line->compiler = name;
    error_free(unusable);
  }
  error_free(absent);
  line->checks |= objects.checks;
  return objects;
}

static bool has_own_profiling(const CommandLine *line) {
  FOR_EACH (word, &line->rest)
    if (is_one_of(*word, "-fprofile-*generate* -fcs-profile-generate*")) return true;
  return line->branch_profile;
}

Error *choice_complete(CommandLine *line, Language language) {
  if (build_folder_being_probed()) record_environment();
  bool has_sources = line->sources.count || (language == LANGUAGE_FORTRAN &&
                                             fortran_line_parse(&line->rest).sources.count);
  bool only_links = line->links && line->has_input && !has_sources;
  bool keeps_compiler = complete_compiler(line) || (line->compiler && !only_links);
  LinkChoice objects = {0};
  if (line->links && line->has_input) objects = follow_objects(line, language, keeps_compiler);
  if (only_links && language != LANGUAGE_FORTRAN && !has_own_profiling(line))
    line->counts_branches |= objects.counts_branches;
  return complete_devices(line, &objects, only_links);
}
