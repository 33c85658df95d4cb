// The log keeps the standard's rules, whatever the files and the variables are called.
// RUN: rm -rf %t && mkdir -p '%t/a b#/build' && cd '%t/a b#/build' && cp %s '../50%%é.c'
// RUN: %cc --check -g -w '../50%%é.c' -o program
// RUN: echo 'leak *' > rules
// RUN: not %check --sarif log --suppressions rules ./program
// RUN: python3 %S/Inputs/sarif_rules.py log | FileCheck %s
// CHECK: successful
// CHECK-NEXT: stale-host-read open /{{.*}}/a b#/50%é.c [[#]] 20 the host reads
// CHECK-NEXT: leak suppressed /{{.*}}/a b#/build/x:y\xff.c 7 {{.*}}{{[{][{]}}0}}
//
// A log replaces only an earlier one.
// RUN: not sh -c 'ferry check --sarif log ./program killed'
// RUN: python3 %S/Inputs/sarif_rules.py log | grep -x failed
// RUN: not %check --sarif rules ./program 2>&1 | FileCheck %s --check-prefix=FOREIGN
// RUN: grep -x 'leak \*' rules
// FOREIGN: ferry: error: rules is in the way, and is not Ferry's.
#include <signal.h>

static int a[4], b[4];

int main(int count, char **words) {
  if (count > 1) raise(SIGKILL);
#pragma omp target map(to : a)
  a[1] = 1;
  /* éé */ count = a[1];
#line 7 "x:y\xff.c"
#pragma omp target enter data map(to : b[(int){0} : 2])
  return count == 5;
}
