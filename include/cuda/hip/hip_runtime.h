// HIP programs include this. cuda_runtime.h serves both languages.
#include "../cuda_runtime.h"
