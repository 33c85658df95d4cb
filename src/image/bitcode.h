// What LLVM bitcode was compiled for, read without LLVM. It trusts nothing in the bytes.
#pragma once

#include "image/elf.h"

typedef struct {
  char triple[64];
  char processor[48]; // of the first function that names one; may be empty
} BitcodeTarget;

bool bitcode_has_magic(Bytes bytes);
MUST_USE Error *bitcode_read_target(Bytes bytes, BitcodeTarget *target);
