// One of the toolkit's names for a part of this.
#include "cuda_runtime.h"
