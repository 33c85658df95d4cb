// Many programs include this out of habit. The driver's API that it stands for is the toolkit's.
#if __has_include_next(<cuda.h>)
#include_next <cuda.h>
#endif
