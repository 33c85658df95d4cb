// Files, the environment and other programs. No shell is ever involved.
#pragma once

#include "command/command.h"
#include "command/words.h"
#include "image/elf.h"

// A variable's value without the spaces around it; NULL if it is unset or empty.
const char *setting(const char *variable);

bool bytes_start_with(Bytes bytes, const char *text);
bool bytes_mention(Bytes bytes, const char *text);

bool file_exists(const char *path);
// Maps a regular file for good.
MUST_USE Error *file_map(const char *path, Bytes *bytes);
bool file_is_bitcode(const char *path);
// Replaces the file, or exits.
void file_write(const char *path, Bytes bytes);
// As execvp would find it, or NULL. A link that ccache has put in a compiler's way is passed over.
char *program_find(const char *name);
// The folder `levels` above the file that `path` really is.
char *folder_above(const char *path, int levels);

// Ferry's own folders, found from the running command so that an installation can be moved.
const char *library_folder(void);
const char *support_folder(void);
// Of a file in the latter.
const char *support_path(const char *name);

// A new folder, which is removed with its files when the command exits. There is only one.
const char *temporary_folder(void);
bool temporary_folder_exists(void);

// What the program prints, or NULL if it cannot be run or fails.
char *program_output(Words *command);
// Runs the program to its end, with Ferry's own input and output.
bool program_succeeds(Words *command);
// The same, but *messages receives what it wrote to its standard error, or NULL.
bool program_succeeds_quietly(Words *command, char **messages);
// Becomes the program. If that fails, exits as a shell would.
_Noreturn void program_become(Words *command);
