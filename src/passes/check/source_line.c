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

static Text text_of(const char *(*get)(LLVMMetadataRef, unsigned *), LLVMMetadataRef file) {
  unsigned length = 0;
  const char *chars = file ? get(file, &length) : NULL;
  return length ? text_format("%.*s", (int)length, chars) : (Text){""};
}

// clang splits an absolute path where it leaves the working directory's.
static Text path_of(LLVMMetadataRef location) {
  LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
  Text name = text_of(LLVMDIFileGetFilename, file), folder = text_of(LLVMDIFileGetDirectory, file);
  if (!*name.chars || *name.chars == '/' || *folder.chars != '/') return name;
  return text_format("%s/%s", folder.chars, name.chars);
}

static Text innermost_line(LLVMValueRef instruction, bool only_of_user) {
  for (LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction); location;
       location = LLVMDILocationGetInlinedAt(location)) {
    Text path = path_of(location);
    unsigned line = LLVMDILocationGetLine(location);
    if (line && *path.chars && !(only_of_user && is_system_header(path.chars)))
      return text_format("%s:%u", path.chars, line);
  }
  return (Text){""};
}

Text source_line_of_user(LLVMValueRef instruction) { return innermost_line(instruction, true); }

Text source_line_of(LLVMValueRef instruction) {
  Text line = source_line_of_user(instruction);
  return *line.chars ? line : innermost_line(instruction, false);
}
