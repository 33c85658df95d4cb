// This has no guard, so it must be read once.
enum { FACTOR = 2 };
