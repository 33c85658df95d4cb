// The executables and libraries that have device code, in a form that no longer depends on the
// compiler. Thread-safe. Registration runs inside the dynamic linker, so it opens no driver.
#pragma once

#include "image/image.h"
#include "platform/lock.h"
#include "releases/release.h"

typedef enum {
  SYMBOL_KERNEL,   // `address` is only a key
  SYMBOL_VARIABLE, // declare target
  SYMBOL_INDIRECT, // a host function; the device's symbol is a pointer to the device's
  SYMBOL_VTABLE,   // the same for a vtable
  SYMBOL_CONSTRUCTOR,
  SYMBOL_DESTRUCTOR,
} SymbolKind;

typedef struct {
  SymbolKind kind;
  void *address;
  size_t size;
  const char *name;
  // A vtable that no device may have; or of CUDA or HIP, whose code may be in an image for the
  // vendor's runtime instead.
  bool is_optional;
} OffloadSymbol;

// Ends the name of the pointer that stands for a `link` variable, or for any under unified memory.
#define REFERENCE_POINTER_SUFFIX "_decl_tgt_ref_ptr"

// The clauses of `requires`, with the compilers' values.
enum {
  REQUIRES_NOTHING = 1 << 0,
  REQUIRES_REVERSE_OFFLOAD = 1 << 1,
  REQUIRES_UNIFIED_ADDRESS = 1 << 2,
  REQUIRES_UNIFIED_MEMORY = 1 << 3,
};

typedef struct {
  uint32_t stated;  // by some source file
  uint32_t omitted; // by some source file that has device code, as far as can be told
} Requirements;

// Constant once it is registered. Names and image bytes lie in the library itself, and go with it.
typedef struct {
  const void *descriptor; // the compiler's; it identifies the binary
  const Release *release; // that built it; NULL if that cannot be told
  VECTOR(Image) images;
  VECTOR(OffloadSymbol) symbols;
  Requirements requirements;
  const struct FortranLibrary *fortran_library; // for its kernels' statements, or NULL
  Error *damage;                                // why some image could not be read
} Binary;

typedef VECTOR(Binary *) Binaries;

// Takes over what `binary` owns, even on failure.
MUST_USE Error *registry_add(Binary *binary);
// The compiler says so before the library's destructors run, and those may offload. So the binary
// stays until its library is really gone, which for the executable is never.
void registry_retire(const void *descriptor);

// What any of the binaries states.
uint32_t registry_requirements(void);

// Changes whenever a binary is added, retired or gone. It is never 0. While a library is being
// closed, this waits for the dynamic linker to finish.
unsigned registry_generation(void);
// Waits for nothing. If it holds, no binary has begun to go since that generation was read.
bool registry_is_at(unsigned generation);
// Appends the binaries in the order of their registration, each with a reference.
MUST_USE Error *registry_list(Binaries *binaries);
// Drops the references and frees the list.
void registry_release_list(Binaries *binaries);
void registry_retain(Binary *binary);
void registry_release(Binary *binary);
