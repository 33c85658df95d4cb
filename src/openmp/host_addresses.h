// Gives images that make indirect calls their table: see wire/host_addresses.h. All of this needs
// the target's load lock.
#pragma once

#include "openmp/target.h"

// An image's tables on the device, the present one last. A running kernel may still read the
// others.
typedef VECTOR(uintptr_t) AddressTables;

typedef struct {
  const Binary *binary;
  const Program *program;
  AddressTables *tables;
} LoadedBinary;

typedef VECTOR(LoadedBinary) LoadedBinaries;

// For whenever a binary has come or gone. `loaded` are all that the target can use.
MUST_USE Error *host_addresses_provide(Target *target, const LoadedBinaries *loaded);
MUST_USE Error *host_addresses_withdraw(const Target *target, AddressTables *tables);

// An object in a declare-target variable is constructed on both sides. This keeps copies from
// bringing the device's vtable pointer to the host. The variables are bound already.
MUST_USE Error *host_addresses_fix_vptrs(Target *target, const Binary *binary);
