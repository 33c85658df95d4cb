#include "passes/check/source_line.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// Debug information does not mark system headers, so their folders have to tell.
static bool is_system_header(const char *path) {
  static const char *const folders[] = {"/usr/include/", "/include/c++/", "/lib/clang/",
                                        "/lib/gcc/", "/lib/ferry/"};
  for (size_t i = 0; i < COUNT_OF(folders); i++)
    if (strstr(path, folders[i])) return true;
  return false;
}

static Text file_of(LLVMMetadataRef location) {
  LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
  unsigned length = 0;
  const char *name = file ? LLVMDIFileGetFilename(file, &length) : NULL;
  return length ? text_format("%.*s", (int)length, name) : (Text){""};
}

// clang moves what a path has in common with the working directory into the file's folder.
static bool is_in_system_header(LLVMMetadataRef location) {
  unsigned length = 0;
  const char *folder =
      LLVMDIFileGetDirectory(LLVMDIScopeGetFile(LLVMDILocationGetScope(location)), &length);
  return is_system_header(
      text_format("%.*s/%s", (int)length, length ? folder : "", file_of(location).chars).chars);
}

static Text innermost_line(LLVMValueRef instruction, bool only_of_user) {
  for (LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction); location;
       location = LLVMDILocationGetInlinedAt(location)) {
    Text file = file_of(location);
    unsigned line = LLVMDILocationGetLine(location);
    if (line && *file.chars && !(only_of_user && is_in_system_header(location)))
      return text_format("%s:%u", file.chars, line);
  }
  return (Text){""};
}

Text source_line_of_user(LLVMValueRef instruction) { return innermost_line(instruction, true); }

Text source_line_of(LLVMValueRef instruction) {
  Text line = source_line_of_user(instruction);
  return *line.chars ? line : innermost_line(instruction, false);
}
