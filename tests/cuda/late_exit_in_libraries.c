// The loader finalizes the driver before a library that was opened earlier, which still needs it.
// RUN: %cc -O2 -fPIC -shared %S/late_exit.c -Dmain=work -o %t.first.so && cp %t.first.so %t.second.so
// RUN: cc %s -o %t && %with-cuda-double %t %t.first.so %t.second.so 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=ferry:
// CHECK-COUNT-2: value 42
#include <dlfcn.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) ((int (*)(void))dlsym(dlopen(argv[i], RTLD_NOW), "work"))();
}
