#include "base/options.h"
#include "cli/info.h"
#include "command/system.h"
#include "runtime/facts.h"
#include "toolchain/archs.h"
#include "toolchain/built_compilers.h"
#include "toolchain/compiler.h"
#include "toolchain/rocm.h"
#include "toolchain/toolkit.h"

#include <string.h>

bool info_note_problem(json_t *object, Error *error) {
  if (!error) return true;
  json_object_set_new(object, "problem", json_of_text(error_cause(error)));
  if (error_remedy(error)) json_object_set_new(object, "remedy", json_of_text(error_remedy(error)));
  error_free(error);
  return false;
}

static json_t *cuda_release(unsigned version) {
  return json_sprintf("%u.%u", version / 1000, version % 1000 / 10);
}

static json_t *about_device(const Device *core) {
  const DeviceInfo *info = &core->info;
  json_t *device =
      json_pack("{s:o, s:s, s:s, s:b}", "name", json_of_text(info->name), "arch", info->arch, "uid",
                info->uid, "unified_shared_memory", info->shares_host_memory);
  const DeviceFacts facts = device_facts(core);
  for (const DeviceFact *fact = facts.items; fact < facts.items + facts.count; fact++)
    json_object_set_new(device, fact->name, json_integer((json_int_t)fact->value));
  if (info->driver_version)
    json_object_set_new(device, "driver", cuda_release(info->driver_version));
  return device;
}

static json_t *about_backends(void) {
  json_t *all = json_array();
  for (size_t i = 0; i < backend_count; i++) {
    json_t *list = json_array();
    json_t *backend = json_pack("{s:s, s:s, s:o}", "name", backends[i]->name, "kind",
                                backends[i]->vendor, "devices", list);
    if (backends[i]->caveat)
      json_object_set_new(backend, "caveat", json_string(backends[i]->caveat));
    DeviceList devices = {0};
    info_note_problem(backend, devices_of_backend(backends[i], &devices));
    for (size_t k = 0; k < devices.count; k++)
      json_array_append_new(list, about_device(&devices.items[k]));
    json_array_append_new(all, backend);
  }
  return all;
}

static json_t *about_compilers(void) {
  json_t *all = json_array();
  for (const Release *release = releases; release < releases + release_count; release++) {
    const char *number = string_format("%u", release->number);
    json_t *entry = json_pack("{s:s, s:b}", "name", string_format("clang-%s", number),
                              "is_built_for", built_version(release) != NULL);
    json_array_append_new(all, entry);
    Compiler compiler;
    if (!info_note_problem(entry, compiler_find(number, LANGUAGE_C, &compiler))) continue;
    json_object_set_new(entry, "path", json_of_text(compiler.path));
    json_object_set_new(entry, "serves_gpus", json_boolean(release->has_passes));
    Error *no_fortran = compiler_find(number, LANGUAGE_FORTRAN, &compiler);
    if (!no_fortran) json_object_set_new(entry, "flang", json_of_text(compiler.flang));
    error_free(no_fortran);
  }
  return all;
}

// Each line of that file is "PART: REASON": see ferry_leave_out in CMakeLists.txt.
static json_t *about_left_out(void) {
  json_t *all = json_array();
  Bytes file = {0};
  error_free(file_map(support_path("left-out"), &file));
  if (!file.size) return all;
  Words lines = {0};
  words_add_split(&lines, string_format("%.*s", (int)file.size, (const char *)file.data), "\n");
  FOR_EACH (line, &lines) {
    const char *reason = strstr(*line, ": ");
    if (!reason) continue;
    json_array_append_new(all, json_pack("{s:s%, s:o}", "part", *line, (size_t)(reason - *line),
                                         "reason", json_of_text(reason + 2)));
  }
  return all;
}

static json_t *about_toolkit(void) {
  json_t *entry = json_object();
  Toolkit toolkit = {0};
  if (info_note_problem(entry, toolkit_find(NULL, &toolkit)))
    json_object_update_new(entry, json_pack("{s:o, s:o}", "path", json_of_text(toolkit.folder),
                                            "version", cuda_release(toolkit.version)));
  return entry;
}

static json_t *about_rocm(void) {
  json_t *entry = json_object();
  Rocm rocm;
  if (info_note_problem(entry, rocm_find(&(Words){0}, &rocm)))
    json_object_set_new(entry, "path", json_of_text(rocm.bitcode));
  return entry;
}

static json_t *value_of(const OptionRow *row) {
  const void *field = (const char *)&options + row->offset;
  switch (row->kind) {
  case OPTION_FLAG: return json_boolean(*(const OptionFLAG *)field);
  case OPTION_NUMBER: return json_integer(*(const OptionNUMBER *)field);
  case OPTION_SIZE: return json_integer((json_int_t)MIN(*(const OptionSIZE *)field, INT64_MAX));
  case OPTION_TEXT: break;
  }
  return *(const OptionTEXT *)field ? json_of_text(*(const OptionTEXT *)field) : json_null();
}

static json_t *about_settings(void) {
  json_t *all = json_array();
  for (const OptionRow *row = option_rows; row < option_rows + option_row_count; row++)
    json_array_append_new(all,
                          json_pack("{s:s, s:o, s:b, s:s, s:s}", "name", row->variable, "value",
                                    value_of(row), "is_set", setting(row->variable) != NULL,
                                    "default", row->fallback, "meaning", row->meaning));
  return all;
}

json_t *info_about_machine(void) {
  const Archs native = archs_of_this_machine();
  return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:s, s:o, s:o}", "version", FERRY_VERSION,
                   "libraries", json_of_text(library_folder()), "backends", about_backends(),
                   "compilers", about_compilers(), "cuda_toolkit", about_toolkit(),
                   "rocm_device_libraries", about_rocm(), "default_targets", archs_name(&native),
                   "settings", about_settings(), "left_out", about_left_out());
}
