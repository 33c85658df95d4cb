// "@file" arguments, with which build systems pass long command lines. The quoting is GCC's.
#pragma once

#include "command/words.h"
#include "image/elf.h"

// An "@file" that cannot be read stays as it is, for the compiler to report.
MUST_USE Error *response_files_expand(char **arguments, Words *words);
// The same for the text of one such file.
MUST_USE Error *response_file_read(Bytes text, Words *words);
// Writes one word to a line, or exits.
void response_file_write(const char *path, const Words *words);
// Moves a command's arguments into a file in memory, if they are too long to pass directly.
void response_file_shorten(Words *command);
