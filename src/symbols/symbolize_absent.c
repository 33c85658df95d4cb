// Takes the place of symbolize.c in a build that lacks libdw's headers.
#include "symbols/symbolize.h"

size_t symbolize(const void *return_address, SourcePlace *places, size_t room) { return 0; }
