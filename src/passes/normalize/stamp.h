// The mark of a function that Ferry's passes saw when it was compiled.
#pragma once

#define STAMP_ATTRIBUTE "ferry-prepared"
