// The folder that holds a run's stored profiles and its report. Under `mpirun ferry profile` each
// rank's command works in it at once.
#pragma once

#include "observe/profile/stored/profile.h"

#include <stdio.h>

typedef struct {
  const char *path;     // as the user wrote it
  int rank, rank_count; // the count is 1 unless this command is one of a job's many
} Folder;

typedef VECTOR(Profile) Profiles;

// Makes it, checks that it can be written, and clears away what an earlier run stored. Another
// file that would be taken for a profile is refused.
MUST_USE Error *folder_prepare(const Folder *folder);
// Seals this command's profiles.
void folder_seal(const Folder *folder);
// Whether this command is the one to report: the last to finish, or the first whose program failed,
// since the launcher may then kill the others.
bool folder_claim_report(const Folder *folder, bool has_failed);

// In order of rank. A damaged profile is left out, with an error; returns whether none was.
bool folder_read(const Folder *folder, Profiles *profiles);

// A file of the report takes the place of the old one only once it is whole.
typedef struct {
  FILE *stream;
  const char *path, *draft;
} Output;

// One of the report's files, and two texts by which to know an old one.
typedef struct {
  const char *name, *start, *mention;
} OutputKind;

// Both fail if something that Ferry did not write has the name.
MUST_USE Error *output_check(const Folder *folder, const OutputKind *kind);
MUST_USE Error *output_open(const Folder *folder, const OutputKind *kind, Output *output);
MUST_USE Error *output_close(Output *output);
