#include "toolchain/rocm.h"

#include "command/command.h"
#include "command/system.h"

#include <glob.h>
#include <string.h>

// `root` is an installation of ROCm, or the folder of bitcode itself.
static bool look_in(const char *root, Rocm *rocm) {
  static const char *const below[] = {"", "/amdgcn/bitcode", "/lib/amdgcn/bitcode"};
  for (size_t i = 0; root && i < COUNT_OF(below); i++) {
    const char *folder = string_format("%s%s", root, below[i]);
    if (!file_exists(string_format("%s/ocml.bc", folder))) continue;
    rocm->bitcode = folder;
    return true;
  }
  return false;
}

static bool look_in_usual_places(Rocm *rocm) {
  static const char *const patterns[] = {"/opt/rocm", "/opt/rocm-*", "/usr/lib/*-linux-gnu",
                                         "/usr/lib64", "/usr"};
  bool is_found = look_in(setting("CONDA_PREFIX"), rocm);
  for (size_t i = 0; !is_found && i < COUNT_OF(patterns); i++) {
    glob_t matches;
    if (glob(patterns[i], 0, NULL, &matches) != 0) continue;
    for (size_t k = matches.gl_pathc; !is_found && k-- > 0;)
      is_found = look_in(matches.gl_pathv[k], rocm);
    globfree(&matches);
  }
  return is_found;
}

static Error *look_where_told(const char *root, const char *teller, ErrorKind kind, Rocm *rocm) {
  if (look_in(root, rocm)) return NULL;
  return error_advise(error_new(kind, "%s does not hold ROCm's device libraries", root),
                      "install rocm-device-libs there, or correct %s", teller);
}

Error *rocm_find(const Words *arguments, Rocm *rocm) {
  static const char *const options[] = {"--rocm-device-lib-path", "--rocm-path"};
  static const char *const variables[] = {"HIP_DEVICE_LIB_PATH", "ROCM_PATH"};
  const char *root;
  *rocm = (Rocm){0};
  for (size_t i = 0; i < COUNT_OF(options); i++)
    if ((root = words_last_after(arguments, string_format("%s=", options[i]))))
      return look_where_told(root, options[i], ERROR_INVALID, rocm);
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    if ((root = setting(variables[i])))
      return look_where_told(root, variables[i], ERROR_UNAVAILABLE, rocm);
  if (look_in_usual_places(rocm)) return NULL;
  return error_advise(error_new(ERROR_UNAVAILABLE, "none are installed"),
                      "for libm on AMD GPUs, install rocm-device-libs or set ROCM_PATH");
}

bool rocm_serves(const Rocm *rocm, const char *target_id, unsigned code_object_version) {
  const char *number = word_after(target_id, "gfx");
  return rocm->bitcode &&
         file_exists(string_format("%s/oclc_isa_version_%.*s.bc", rocm->bitcode,
                                   (int)strcspn(number, ":"), number)) &&
         file_exists(
             string_format("%s/oclc_abi_version_%u00.bc", rocm->bitcode, code_object_version));
}

// Later releases do without some of the files that only hold a setting.
Words rocm_libraries(const Rocm *rocm, const char *target_id) {
  const char *number = word_after(target_id, "gfx");
  const char *names[] = {"ocml",
                         "ockl",
                         "oclc_daz_opt_off",
                         "oclc_unsafe_math_off",
                         "oclc_finite_only_off",
                         "oclc_correctly_rounded_sqrt_on",
                         *number == '9' ? "oclc_wavefrontsize64_on" : "oclc_wavefrontsize64_off",
                         string_format("oclc_isa_version_%.*s", (int)strcspn(number, ":"), number)};
  Words libraries = {0};
  for (size_t i = 0; rocm->bitcode && i < COUNT_OF(names); i++) {
    const char *path = string_format("%s/%s.bc", rocm->bitcode, names[i]);
    if (file_exists(path)) ADD(&libraries, path);
  }
  return libraries;
}
