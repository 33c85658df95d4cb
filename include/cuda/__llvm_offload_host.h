// Takes the place of the header that clang puts before each source under -foffload-via-llvm.
#if defined(__CUDA__) || defined(__HIP__)
#include "cuda_runtime.h"
#endif
