// Several libraries offload under a main that knows nothing of OpenMP, and under Python.
// RUN: %cc -O2 -fPIC -shared -DNAME=first %S/Inputs/counter.c -o %t.first.so
// RUN: %cc -O2 -fPIC -shared -DNAME=second %S/Inputs/counter.c -o %t.second.so
// RUN: cc %s -o %t && %run %t %t.first.so %t.second.so
// A linker with a sysroot, as conda's, looks for the libraries' run path inside that.
// DEFINE: %{ferry} = -Wl,-rpath-link,%build/lib:%build/lib/ferry
// RUN: %if cpu %{ cc -DLINKED %s %t.first.so %t.second.so %{ferry} -o %t.linked && %t.linked %}
// RUN: %run python3 %S/Inputs/from_python.py %t.first.so %t.second.so
#include <dlfcn.h>

#ifdef LINKED
int first(int), second(int);

int main(void) { return !(first(1) == 101 && second(2) == 102 && first(1) == 102); }
#else
typedef int Counter(int);

// One library goes and comes back, and the other keeps its state meanwhile.
int main(int argc, char **argv) {
  void *leaving = dlopen(argv[1], RTLD_NOW), *staying = dlopen(argv[2], RTLD_NOW);
  Counter *first = (Counter *)dlsym(leaving, "first"),
          *second = (Counter *)dlsym(staying, "second");
  if (first(1) != 101 || second(2) != 102) return 1;
  dlclose(leaving);
  if (second(2) != 104) return 2;
  first = (Counter *)dlsym(dlopen(argv[1], RTLD_NOW), "first");
  return first(5) == 105 && second(2) == 106 ? 0 : 3;
}
#endif
