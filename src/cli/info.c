// ferry info.
#include "cli/info.h"

#include "cli/cli.h"
#include "symbols/source.h"

#include <stdio.h>
#include <string.h>

static Text bytes_at(const json_t *object, const char *key) {
  return text_of_bytes((uint64_t)json_integer_value(json_object_get(object, key)));
}

// Returns whether there was one.
static bool print_problem(const char *subject, const json_t *object) {
  const char *problem = text_at(object, "problem"), *remedy = text_at(object, "remedy");
  if (problem) printf("  %s: %s\n", subject, problem);
  if (remedy) printf("    remedy: %s\n", remedy);
  return problem;
}

// The object's numbers and switches, filled into indented lines.
static void print_numbers(const json_t *object) {
  enum { WIDTH = 100 };
  const char *key;
  json_t *value;
  int column = 0;
  json_object_foreach((json_t *)object, key, value) {
    if (json_is_string(value) || strcmp(key, "memory") == 0) continue;
    long long number = json_is_true(value) ? 1 : json_integer_value(value);
    const Text pair = text_format("%s=%lld", key, number);
    if (column && column + (int)strlen(pair.chars) >= WIDTH) {
      putchar('\n');
      column = 0;
    }
    column += printf("%s%s", column ? " " : "    ", pair.chars);
  }
  if (column) putchar('\n');
}

static void print_devices(const json_t *info) {
  const json_t *backend, *device;
  puts("\nDevices");
  EACH_IN(info, "backends", backend) {
    print_problem(text_at(backend, "kind"), backend);
    for (size_t i = 0; (device = json_array_get(json_object_get(backend, "devices"), i)); i++) {
      printf("  %s %zu: %s, %s, %s", text_at(backend, "name"), i, text_at(device, "name"),
             text_at(device, "arch"), bytes_at(device, "memory").chars);
      if (text_at(device, "driver")) printf(", driver for CUDA %s", text_at(device, "driver"));
      printf(", UID %s\n", text_at(device, "uid"));
      if (json_object_get(device, "warp_size")) print_numbers(device);
    }
    if (text_at(backend, "caveat")) printf("    note: %s\n", text_at(backend, "caveat"));
  }
}

static void print_tools(const json_t *info) {
  const json_t *compiler, *toolkit = json_object_get(info, "cuda_toolkit");
  puts("\nCompilers");
  EACH_IN(info, "compilers", compiler) {
    if (!print_problem(text_at(compiler, "name"), compiler))
      printf("  %s: %s\n", text_at(compiler, "name"), text_at(compiler, "path"));
    if (text_at(compiler, "flang")) printf("    flang: %s\n", text_at(compiler, "flang"));
  }
  if (!print_problem("CUDA toolkit", toolkit))
    printf("  CUDA toolkit %s: %s\n", text_at(toolkit, "version"), text_at(toolkit, "path"));
  const json_t *rocm = json_object_get(info, "rocm_device_libraries");
  if (!print_problem("ROCm's device libraries", rocm))
    printf("  ROCm's device libraries: %s\n", text_at(rocm, "path"));
  printf("  This machine calls for --for=%s\n", text_at(info, "default_targets"));
}

static void print_machine(const json_t *info) {
  printf("Ferry %s, in %s\n", text_at(info, "version"), text_at(info, "libraries"));
  print_devices(info);
  print_tools(info);
  const json_t *entry;
  EACH_IN(info, "left_out", entry) {
    printf("  Built without %s: %s\n", text_at(entry, "part"), text_at(entry, "reason"));
  }
  puts("\nSettings");
  EACH_IN(info, "settings", entry) {
    printf("  %s=", text_at(entry, "name"));
    json_dumpf(json_object_get(entry, "value"), stdout, JSON_ENCODE_ANY);
    puts(json_is_true(json_object_get(entry, "is_set")) ? "" : " (default)");
  }
}

static void print_program(const json_t *info) {
  const json_t *image, *kernel;
  if (!json_array_size(json_object_get(info, "images")))
    printf("%s has no device code of its own. Build it with `ferry cc`.\n",
           text_at(info, "program"));
  EACH_IN(info, "images", image) {
    printf("Image for %s, %s: %s\n", text_at(image, "arch"), bytes_at(image, "size").chars,
           json_is_true(json_object_get(image, "can_run")) ? "can run here" : "cannot run here");
    print_problem("reason", image);
    for (size_t i = 0; (kernel = json_array_get(json_object_get(image, "kernels"), i)); i++) {
      printf("  %s\n", source_kernel_name(text_at(kernel, "symbol"), NULL).chars);
      print_numbers(kernel);
    }
  }
}

int command_info(char **arguments) {
  bool as_json = false, shows_all = false;
  const char *program = NULL;
  for (; *arguments; arguments++) {
    answer_common_option(*arguments);
    if (strcmp(*arguments, "--json") == 0)
      as_json = true;
    else if (strcmp(*arguments, "--all") == 0)
      shows_all = true;
    else if (**arguments != '-' && !program)
      program = *arguments;
    else
      die(error_advise(error_new(ERROR_INVALID, "info cannot use '%s'", *arguments),
                       "use `ferry info [--all] [--json] [PROGRAM]`"));
  }
  json_t *info = program ? NULL : info_about_machine();
  if (program) require(info_about_program(program, &info));

  if (as_json) {
    json_dumpf(info, stdout, JSON_INDENT(2));
    putchar('\n');
  } else if (program) {
    print_program(info);
  } else {
    shows_all ? print_machine(info) : info_print_summary(info);
  }
  return fflush(stdout) != 0;
}
