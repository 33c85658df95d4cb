// Stored profiles, and the trace and summary that are made of one.
#include "cli/profile/summary.h"
#include "fuzz.h"
#include "observe/profile/stored/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static FILE *nowhere;
  if (!nowhere) nowhere = fopen("/dev/null", "we");
  // A sealed profile has a checksum, which would stop almost every change at the door.
  uint8_t *unsealed = malloc(size + 1);
  memcpy(unsealed, data, size);
  size_t seal = offsetof(ProfileHeader, is_sealed);
  if (size > seal) unsealed[seal] = 0;

  Profile profile;
  if (succeeds(profile_read((Bytes){unsealed, size}, &profile))) {
    error_free(trace_write(nowhere, &profile, 1));
    json_decref(summary_of(&(Profiles){.items = &profile, .count = 1}, NULL));
    profile_free(&profile);
  }
  free(unsealed);
  return 0;
}
