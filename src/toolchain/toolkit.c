#include "toolchain/toolkit.h"

#include "base/text.h"
#include "command/command.h"
#include "command/system.h"

#include <stdio.h>
#include <string.h>

static Text release_name(unsigned version) {
  return text_format("%u.%u", version / 1000, version % 1000 / 10);
}

static Error *examine(const char *folder, Toolkit *toolkit) {
  Words command = {0};
  ADD(&command, string_format("%s/bin/ptxas", folder), "--version");
  const char *output = program_output(&command);
  const char *release = output ? strstr(output, "release ") : NULL;
  if (!release) return error_new(ERROR_UNAVAILABLE, "%s has no bin/ptxas that runs", folder);
  char *rest;
  unsigned long major = strtoul(release + strlen("release "), &rest, 10);
  unsigned long minor = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;
  *toolkit = (Toolkit){folder, (unsigned)(major * 1000 + minor * 10)};
  return NULL;
}

Error *toolkit_find(const char *folder, Toolkit *toolkit) {
  static const char *const variables[] = {"CUDA_HOME", "CUDA_PATH"};
  static const char *const usual_folders[] = {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"};
  if (folder) return error_advise(examine(folder, toolkit), "correct --cuda-path");
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    if ((folder = setting(variables[i])))
      return error_advise(examine(folder, toolkit), "correct %s", variables[i]);
  const char *assembler = program_find("ptxas");
  if (assembler) return examine(folder_above(assembler, 2), toolkit);
  for (size_t i = 0; i < COUNT_OF(usual_folders); i++)
    if (file_exists(string_format("%s/bin/ptxas", usual_folders[i])))
      return examine(usual_folders[i], toolkit);
  return error_advise(error_new(ERROR_UNAVAILABLE, "there is no CUDA toolkit"),
                      "install one and put its ptxas on the PATH, or set CUDA_HOME; "
                      "--for=cpu needs none");
}

// The releases of CUDA that have each architecture. 0 means that the latest still does.
static const struct {
  unsigned sm, first, dropped_in;
} architectures[] = {
    {70, 9000, 13000}, {72, 9010, 13000},   {75, 10000, 0},  {80, 11000, 0},  {86, 11010, 0},
    {87, 11040, 0},    {88, 13000, 0},      {89, 11080, 0},  {90, 11080, 0},  {100, 12080, 0},
    {103, 12090, 0},   {101, 12080, 13000}, {110, 13000, 0}, {120, 12080, 0}, {121, 12090, 0},
};

static Error *refuse(const Toolkit *toolkit, const char *arch) {
  return error_new(ERROR_UNAVAILABLE, "the CUDA %s toolkit in %s cannot build for %s",
                   release_name(toolkit->version).chars, toolkit->folder, arch);
}

// An architecture that is newer than the table is left to the compiler to judge.
Error *toolkit_check(const Toolkit *toolkit, const char *arch) {
  unsigned sm = (unsigned)strtoul(arch + strlen("sm_"), NULL, 10);
  if (sm < architectures[0].sm)
    return error_advise(
        error_new(ERROR_UNAVAILABLE, "Ferry's device runtime cannot run on %s", arch),
        "it needs sm_70 or later, whose threads are scheduled one by one");
  for (size_t i = 0; i < COUNT_OF(architectures); i++) {
    unsigned first = architectures[i].first, dropped_in = architectures[i].dropped_in;
    if (architectures[i].sm != sm) continue;
    if (toolkit->version < first)
      return error_advise(refuse(toolkit, arch), "point CUDA_HOME at CUDA %s or later",
                          release_name(first).chars);
    if (dropped_in && toolkit->version >= dropped_in)
      return error_advise(refuse(toolkit, arch), "point CUDA_HOME at a release before %s",
                          release_name(dropped_in).chars);
  }
  return NULL;
}
