#define NUMBER 2
#include "local_kernels.h"

int from_other_class() { return from_class(); }
int from_other_lambda() { return from_lambda(); }
