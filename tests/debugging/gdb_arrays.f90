! The same in Fortran. The first stop at a loop's last line is inside the loop.
! REQUIRES: gdb, fortran
! RUN: %fc -g -O0 %s -o %t
! RUN: %gdb -ex 'break gdb_arrays.f90:24' -ex run -ex 'print i' -ex continue -ex 'print i' \
! RUN:   -ex 'print scale' -ex 'print heap' -ex 'print table(2)' -ex delete \
! RUN:   -ex 'break gdb_arrays.f90:29 if i == 3 .and. j == 5' -ex continue -ex 'print i * 10 + j' \
! RUN:   -ex 'print n' %t 2>&1 | FileCheck %s
! CHECK: $1 = 10
! CHECK: $2 = 13
! CHECK-NEXT: $3 = 2.5
! CHECK-NEXT: $4 = (7, 8, 9)
! CHECK-NEXT: $5 = 6
! CHECK: $6 = 35
! CHECK-NEXT: $7 = 16
program main
  integer :: a(64), b(8, 8), table(2), n, i, j
  real(8) :: scale
  real, allocatable :: heap(:)
  n = 16; scale = 2.5
  table = [5, 6]
  heap = [7, 8, 9]
  !$omp target teams distribute parallel do num_teams(1) map(from: a)
  do i = 10, n, 3
    a(i) = i * scale + heap(2) + table(1)
  end do
  !$omp target teams distribute parallel do collapse(2) map(from: b)
  do i = 2, 8
    do j = 7, 2, -1
      b(j, i) = i * j + n
    end do
  end do
end program
