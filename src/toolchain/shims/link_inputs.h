// The objects and archives that a linker's command line names. A file that cannot be found or read
// is left for the linker to report.
#pragma once

#include "command/words.h"
#include "image/elf.h"

typedef struct {
  const char *name; // "libwork.a(solver.o)"
  Bytes bytes;
  bool is_inside; // its input's file, which a thin archive's members are not
} LinkObject;

typedef struct {
  size_t place; // of its word in the line
  const char *path;
  bool is_archive;
  bool is_static; // -l found it under -Bstatic
  bool is_whole;  // it comes after --whole-archive
  Bytes file;
  VECTOR(LinkObject) objects;
  uint8_t *copy; // of the file, if it has been changed
} LinkInput;

typedef VECTOR(LinkInput) LinkInputs;

// Joins each `-l NAME` of the line into one word. A linker script that leads to device code gives
// its place to the inputs that it names; this exits if it cannot.
LinkInputs link_inputs_find(Words *line);
// The bytes of one of its objects, in a private copy of the input.
uint8_t *link_input_writable(LinkInput *input, const LinkObject *object);
// The input's file, or a temporary one that holds the copy.
const char *link_input_path(const LinkInput *input);
// A response file, as "@PATH", that names each of an archive's members as a temporary object.
const char *link_input_members(const LinkInput *input);
