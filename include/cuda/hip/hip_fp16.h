// One header serves both languages.
#include "../cuda_fp16.h"
