// At each stop gdb shows the counters of that iteration, and what the region has captured.
// REQUIRES: gdb
// RUN: %cc -g -O0 %s -o %t
// RUN: %gdb -ex 'break gdb_loops.c:100' -ex run -ex continue -ex 'print i' -ex 'print scale' \
// RUN:   -ex 'print point' -ex 'print table' -ex 'print p[3]' -ex 'print *own' -ex delete \
// RUN:   -ex 'break gdb_loops.c:200 if i == 3 && j == 5' -ex continue -ex 'print i * 10 + j' \
// RUN:   -ex 'print total' -ex delete \
// RUN:   -ex 'break gdb_loops.c:300 if k == 2' -ex continue -ex 'print k' -ex 'print tile' \
// RUN:   -ex 'print p[k]' -ex 'print offset' %t 2>&1 | FileCheck %s
// CHECK: $1 = 13
// CHECK-NEXT: $2 = 2.5
// CHECK-NEXT: $3 = {{.*}}{x = 3, y = 4}
// CHECK-NEXT: $4 = {{.*}}{5, 6, 7}
// CHECK-NEXT: $5 = 40
// CHECK-NEXT: $6 = 26
// CHECK: $7 = 35
// CHECK-NEXT: $8 = {{.*}}77
// CHECK: $9 = 2
// CHECK-NEXT: $10 = {{.*}}{1, 2, 3, 4}
// CHECK-NEXT: $11 = 30
// CHECK-NEXT: $12 = {{.*}}9
int main(int count, char **words) {
  int a[64], table[] = {5, 6, 7}, data[] = {10, 20, 30, 40}, *p = data, n = 7 + count, total = 77;
  double scale = 2.5;
  struct {
    int x, y;
  } point = {3, 4};
#pragma omp target teams distribute parallel for num_teams(1) map(from : a) map(p[0 : 4])
  for (int i = 10; i < 2 * n; i += 3) {
    int twice = 2 * i, *own = &twice;
#line 100
    a[i] = *own * scale + point.y + table[1] + p[0];
  }
#pragma omp target teams distribute parallel for collapse(2) map(from : a) map(total)
  for (int i = 1; i < n; i++)
    for (int j = n - 1; j > 1; j--) {
#line 200
      a[i * 8 + j] = total;
    }
#pragma omp target teams num_teams(1) map(p[0 : 4])
  {
    int tile[4] = {1, 2, 3, 4}, offset = 9, k;
#pragma omp parallel for
    for (k = 0; k < n / 2; k++) {
#line 300
      p[k] += tile[k] + offset;
    }
  }
}
