// A daemon closes every descriptor. Ferry then leaves alone the files that get their numbers.
// REQUIRES: cpu || sim || sim64
// RUN: %cc -O2 -fPIC -shared -DNAME=count %S/Inputs/counter.c -o %t.so
// RUN: cc %s -o %t && %t %t.so %t.log && grep -x kept %t.log
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv) {
  void *library = dlopen(argv[1], RTLD_NOW);
  closefrom(STDERR_FILENO + 1);
  int log = open(argv[2], O_WRONLY | O_CREAT | O_TRUNC, 0600);
  dlclose(library);
  int (*count)(int) = (int (*)(int))dlsym(dlopen(argv[1], RTLD_NOW), "count");
  return count(1) != 101 || write(log, "kept\n", 5) != 5;
}
