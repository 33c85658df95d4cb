#include "openmp/abi/origin.h"

#include "openmp/abi/policy.h"
#include "platform/library.h"
#include "wire/launch_version.h"

#include <string.h>

#define LLVM_RUNTIME "libomptarget.so."

static const Release *release_of_image(const Image *image) {
  Bytes mark = image_read_symbol(image, RELEASE_SYMBOL);
  uint32_t number = elf_llvm_release(&image->elf);
  if (mark.size == sizeof number) memcpy(&number, mark.data, sizeof number);
  return release_numbered(number);
}

Error *origin_note(Binary *binary) {
  const char *version = library_need_after(binary->descriptor, LLVM_RUNTIME);
  if (version && !(binary->release = release_of_soname(version)))
    return error_advise(
        error_new(ERROR_UNAVAILABLE,
                  "cannot take the place of " LLVM_RUNTIME
                  "%s, which this program is linked against",
                  version),
        "rebuild it with a compiler that `ferry info` lists, or run it without Ferry");
  FOR_EACH (image, &binary->images) {
    if (!binary->release && !image->is_bitcode) binary->release = release_of_image(image);
  }
  return NULL;
}

bool origin_lacks_passes(const Binary *binary) {
  return !binary->release || !binary->release->has_passes ||
         library_need_after(binary->descriptor, LLVM_RUNTIME);
}

const Release *origin_of(const void *address) {
  Binaries binaries = {0};
  policy_require(registry_list(&binaries));
  const Release *release = NULL;
  FOR_EACH (binary, &binaries) {
    if (!release || library_containing((*binary)->descriptor) == library_containing(address))
      release = (*binary)->release;
  }
  registry_release_list(&binaries);
  return release;
}
