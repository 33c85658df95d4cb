// Takes the place of the header that clang puts before each source under -foffload-via-llvm.
#include "cuda_runtime.h"
