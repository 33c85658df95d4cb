#include "toolchain/targets.h"

#include "command/command.h"
#include "image/amd_target.h"
#include "runtime/device.h"

#include <ctype.h>
#include <string.h>

bool targets_are_empty(const Targets *targets) {
  return !targets->cpu && !targets_have_gpus(targets);
}

bool targets_have_gpus(const Targets *targets) {
  return targets->nvidia.count || targets->amd.count;
}

bool targets_have_simulators(const Targets *targets) { return targets->sim || targets->sim64; }
bool targets_have_real_nvidia(const Targets *targets) {
  return targets->nvidia.count > targets->sim;
}
bool targets_have_real_amd(const Targets *targets) { return targets->amd.count > targets->sim64; }

// An AMD GPU's features are left out: they change with the settings of each run.
static Error *add_gpus_of(const Backend *backend, Words *archs) {
  DeviceList devices;
  TRY(devices_of_backend(backend, &devices));
  for (size_t i = 0; i < devices.count; i++) {
    const char *arch = devices.items[i].info.arch;
    words_add_once(archs, string_format("%.*s", (int)strcspn(arch, ":"), arch));
  }
  return NULL;
}

static Error *add_installed_gpus(Targets *targets) {
  Error *no_nvidia = add_gpus_of(&cuda_backend, &targets->nvidia);
  Error *no_amd = add_gpus_of(&hsa_backend, &targets->amd);
  if (no_nvidia && no_amd) return error_first(no_nvidia, no_amd);
  error_free(no_nvidia);
  error_free(no_amd);
  return NULL;
}

// Takes sm_90, sm90, sm-90 and sm_90a.
static const char *nvidia_arch(const char *name) {
  const char *number = word_after(name, "sm");
  if (!number) return NULL;
  number += *number == '_' || *number == '-';
  size_t digits = strspn(number, "0123456789");
  const char *suffix = number + digits;
  bool is_valid = digits >= 2 && digits <= 3 && strlen(suffix) <= 1 && strchr("af", *suffix);
  return is_valid ? string_format("sm_%s", number) : NULL;
}

static Error *add_amd(Targets *targets, const char *name) {
  AmdTarget target;
  TRY(error_wrap(amd_target_parse(name, &target), "Ferry cannot build for '%s'", name));
  words_add_once(&targets->amd, string_format("%s", amd_target_name(&target).chars));
  return NULL;
}

static void add_simulator(bool *is_chosen, Words *gpus, const char *arch) {
  if (!*is_chosen) ADD(gpus, arch);
  *is_chosen = true;
}

static Error *add_one(Targets *targets, const char *given) {
  char *name = string_format("%s", given);
  for (char *letter = name; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
  const char *arch = nvidia_arch(name);
  if (arch)
    words_add_once(&targets->nvidia, arch);
  else if (word_after(name, "gfx"))
    return add_amd(targets, name);
  else if (strcmp(name, "cpu") == 0)
    targets->cpu = true;
  else if (strcmp(name, "sim") == 0)
    add_simulator(&targets->sim, &targets->nvidia, SIM_ARCH);
  else if (strcmp(name, "sim64") == 0)
    add_simulator(&targets->sim64, &targets->amd, SIM64_ARCH);
  else if (strcmp(name, "native") == 0)
    return error_wrap(add_installed_gpus(targets), "cannot build for this machine's GPUs");
  else
    return error_advise(
        error_new(ERROR_INVALID, "Ferry cannot build for '%s'", given),
        "give --for a list of cpu, sim, sim64, native, and GPU architectures such as sm_90 "
        "or gfx942");
  return NULL;
}

static Error *check_clash(const Words *names, const char *simulator, const char *arch) {
  if (!words_contain(names, simulator) || !words_contain(names, arch)) return NULL;
  return error_advise(error_new(ERROR_INVALID,
                                "%s is compiled as %s, so one program cannot have both", simulator,
                                arch),
                      "build for them one at a time");
}

Error *targets_add(Targets *targets, const char *list) {
  Words names = {0};
  words_add_split(&names, list, ",; \t\r\n");
  FOR_EACH (name, &names) TRY(add_one(targets, *name));
  TRY(check_clash(&names, "sim", SIM_ARCH));
  return check_clash(&names, "sim64", SIM64_ARCH);
}

Targets targets_of_this_machine(void) {
  Targets targets = {0};
  error_free(add_installed_gpus(&targets));
  targets.cpu = targets_are_empty(&targets);
  return targets;
}

bool targets_simulate(const Targets *targets, const char *arch) {
  return (targets->sim && strcmp(arch, SIM_ARCH) == 0) ||
         (targets->sim64 && strcmp(arch, SIM64_ARCH) == 0);
}

const char *targets_name_of(const Targets *targets, const char *arch) {
  if (!targets_simulate(targets, arch)) return arch;
  return strcmp(arch, SIM_ARCH) == 0 ? "sim" : "sim64";
}

Words targets_names(const Targets *targets) {
  Words names = {0};
  FOR_EACH (arch, &targets->nvidia) ADD(&names, targets_name_of(targets, *arch));
  FOR_EACH (arch, &targets->amd) ADD(&names, targets_name_of(targets, *arch));
  if (targets->cpu) ADD(&names, "cpu");
  return names;
}

const char *targets_name(const Targets *targets) {
  Words names = targets_names(targets);
  return words_join(&names, ",");
}
