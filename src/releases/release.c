#include "releases/release.h"

#include <string.h>

const Release releases[] = {
#define RELEASE(...) {__VA_ARGS__},
#include "releases/releases.def"
};
const size_t release_count = COUNT_OF(releases);

const Release *release_numbered(unsigned number) {
  for (const Release *release = releases; release < releases + release_count; release++)
    if (release->number == number) return release;
  return NULL;
}

const Release *release_of_soname(const char *version) {
  for (const Release *release = releases; release < releases + release_count; release++)
    if (strcmp(release->soname_version, version) == 0) return release;
  return NULL;
}

const Release *release_newest_with(size_t field_offset) {
  const Release *release = releases;
  while (release + 1 < releases + release_count && !*((const bool *)release + field_offset))
    release++;
  return release;
}
