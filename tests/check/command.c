// What `ferry check` does with findings, and with a program that is not instrumented.
// RUN: %cc %instrumented
// RUN: not %check --sarif %t.sarif %t 2>&1 | FileCheck %s
// RUN: python3 -m json.tool %t.sarif | FileCheck %s --check-prefix=SARIF
// SARIF: "version": "2.1.0"
// SARIF: "ruleId": "stale-host-read"
// SARIF: "uri": "{{.*}}command.c"
//
// RUN: printf '# known\r\n  Stale_Host_Read  command.c:30-50 \r\nwarning[leak]: *\r\n' > '%t rules'
// RUN: %check --suppressions '%t rules' %t 2>&1 | count 0
// RUN: echo 'stale-host-read other.c' > %t.rules
// RUN: not %check --suppressions=%t.rules %t 2>&1 | FileCheck %s
// RUN: echo 'stale-read *' > %t.rules
// RUN: not %check --suppressions %t.rules %t 2>&1 | FileCheck %s --check-prefix=RULE
// RULE: ferry: error: {{.*}}.rules:1: 'stale-read' is not a kind of finding
// RUN: not %check --sarif %t.absent/log %t 2>&1 | FileCheck %s --check-prefix=PATH
// PATH: ferry: error: cannot write {{.*}}.absent/log
//
// RUN: %cc %s -o %t-plain && %check %t-plain 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: ferry cc --for=sim %s -o %t-sim && %check %t-sim 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: [leak]: {{.*}}command.c:
// PLAIN: ferry: not checked: stale-host-read,
static volatile int sink;
static int a[100];

// CHECK: error[stale-host-read]
// CHECK-NOT: error[
// CHECK: stale-host-read at {{.*}} occurred 100 times.
int main(void) {
#pragma omp target enter data map(to : a)
#pragma omp target
  for (int i = 0; i < 100; i++) a[i] = i + 1;
  for (int i = 0; i < 100; i++) sink = a[i];
  return 0;
}
