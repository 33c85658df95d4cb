// HIP programs include this too. cuda_runtime.h serves both languages.
#include "../cuda_runtime.h"
