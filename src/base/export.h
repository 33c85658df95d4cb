#pragma once

// Everything else in the library is hidden. exports.map gives these their symbol version.
#define EXPORT __attribute__((visibility("default")))
