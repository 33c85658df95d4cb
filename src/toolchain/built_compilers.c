#include "toolchain/built_compilers.h"

#include "command/system.h"

#include <string.h>

const char *built_support_folder(const Release *release) {
  return support_path(string_format("clang-%u", release->number));
}

static const char *line_in(const Release *release, const char *name) {
  Bytes file = {0};
  error_free(file_map(string_format("%s/%s", built_support_folder(release), name), &file));
  if (!file.size) return NULL;
  return string_format("%.*s", (int)file.size - 1, (const char *)file.data);
}

const char *built_version(const Release *release) { return line_in(release, "version"); }
const char *built_triple(const Release *release) { return line_in(release, "triple"); }
const char *built_sysroot(const Release *release) { return line_in(release, "sysroot"); }

const char *built_clang(const Release *release) {
  return realpath(string_format("%s/clang", built_support_folder(release)), NULL);
}

const Release *built_release_at(const char *path) {
  const char *file = folder_above(path, 0);
  for (const Release *release = releases; release < releases + release_count; release++) {
    const char *clang = built_clang(release);
    if (clang && strcmp(clang, file) == 0) return release;
  }
  return NULL;
}

const char *built_numbers(void) {
  Words numbers = {0};
  for (const Release *release = releases; release < releases + release_count; release++)
    if (built_version(release)) ADD(&numbers, string_format("%u", release->number));
  return words_join(&numbers, ", ");
}
