#include "base/text.h"
#include "cli/info.h"
#include "command/command.h"
#include "command/words.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 100 };

// Breaks the text at spaces, and indents what is carried over.
static void print_entry(const char *text) {
  for (int indent = 2; *text; indent = 4) {
    size_t length = strlen(text), room = (size_t)(WIDTH - indent);
    if (length > room) {
      const char *space = memrchr(text, ' ', room + 1);
      length = space ? (size_t)(space - text) : strcspn(text, " ");
    }
    printf("%*s%.*s\n", indent, "", (int)length, text);
    text += length + strspn(text + length, " ");
  }
}

// Returns whether there was one.
static bool print_problem(const char *subject, const json_t *object) {
  const char *problem = text_at(object, "problem"), *remedy = text_at(object, "remedy");
  if (problem)
    print_entry(
        string_format("%s: %s%s%s", subject, problem, remedy ? "; " : "", remedy ? remedy : ""));
  return problem;
}

static const char *description_of(const json_t *device) {
  const char *driver = text_at(device, "driver");
  return string_format("%s, %s, %s%s%s", text_at(device, "name"), text_at(device, "arch"),
                       text_of_bytes(count_at(device, "memory")).chars,
                       driver ? ", driver for CUDA " : "", driver ? driver : "");
}

// Neighbours that are alike share a line.
static void print_devices_of(const json_t *backend) {
  const json_t *devices = json_object_get(backend, "devices");
  size_t count = json_array_size(devices);
  for (size_t first = 0, end = 0; first < count; first = end) {
    const char *description = description_of(json_array_get(devices, first));
    while (end < count && strcmp(description_of(json_array_get(devices, end)), description) == 0)
      end++;
    print_entry(string_format("%s %zu%s: %s", text_at(backend, "name"), first,
                              end - first > 1 ? string_format("-%zu", end - 1) : "", description));
  }
  if (count && text_at(backend, "caveat")) printf("    note: %s\n", text_at(backend, "caveat"));
}

static void print_compilers(const json_t *info) {
  const json_t *compiler;
  Words for_cpu = {0};
  EACH_IN(info, "compilers", compiler) {
    const char *name = text_at(compiler, "name");
    if (!json_is_true(json_object_get(compiler, "is_built_for")) || print_problem(name, compiler))
      continue;
    if (json_is_true(json_object_get(compiler, "serves_gpus")))
      print_entry(string_format("%s: %s%s", name, text_at(compiler, "path"),
                                text_at(compiler, "flang") ? ", with flang" : ""));
    else
      ADD(&for_cpu, name);
  }
  if (for_cpu.count) printf("  %s: for the CPU device alone\n", words_join(&for_cpu, ", "));
}

static void print_vendors_tools(const json_t *info) {
  const json_t *toolkit = json_object_get(info, "cuda_toolkit");
  if (!print_problem("CUDA toolkit", toolkit))
    printf("  CUDA toolkit %s: %s\n", text_at(toolkit, "version"), text_at(toolkit, "path"));
  const json_t *rocm = json_object_get(info, "rocm_device_libraries");
  if (!print_problem("ROCm's device libraries", rocm))
    printf("  ROCm's device libraries: %s\n", text_at(rocm, "path"));
}

static void print_given_settings(const json_t *info) {
  const json_t *entry;
  Words given = {0};
  EACH_IN(info, "settings", entry) {
    if (!json_is_true(json_object_get(entry, "is_set"))) continue;
    ADD(&given, string_format("%s=%s", text_at(entry, "name"),
                              json_dumps(json_object_get(entry, "value"), JSON_ENCODE_ANY)));
  }
  if (!given.count) return;
  puts("Settings");
  print_entry(words_join(&given, " "));
}

void info_print_summary(const json_t *info) {
  const json_t *entry;
  printf("Ferry %s, in %s\nDevices\n", text_at(info, "version"), text_at(info, "libraries"));
  EACH_IN(info, "backends", entry) {
    if (!print_problem(text_at(entry, "kind"), entry)) print_devices_of(entry);
  }
  puts("Compilers");
  print_compilers(info);
  print_vendors_tools(info);
  EACH_IN(info, "left_out", entry) {
    print_entry(
        string_format("Built without %s: %s", text_at(entry, "part"), text_at(entry, "reason")));
  }
  printf("  This machine calls for --for=%s\n", text_at(info, "default_targets"));
  print_given_settings(info);
  puts("`ferry info --all` adds each device's limits, the other releases of LLVM, and every "
       "setting.");
}
