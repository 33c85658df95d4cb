// One header serves both languages.
#include "../cooperative_groups.h"
