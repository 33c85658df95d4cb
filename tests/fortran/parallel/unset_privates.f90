! A private scalar that is read and never set has the original's value.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O2 -J%t.modules -I%S/../Inputs %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning
! RUN: %run %t
include 'verdict.inc'

program unset_privates
  use verdict
  implicit none
  integer :: sums(8), row, column, start, total, term

  !$omp target teams distribute private(start, total) map(from: sums)
  do row = 1, 8
    total = 0
    start = 100 * row
    ! CHECK: warning: {{.*}}unset_privates.f90:[[# @LINE + 1]]: 'start' is private here and is read, but never set.
    !$omp parallel do private(start, term) reduction(+: total)
    do column = 1, 4
      term = start + column
      total = total + term
    end do
    sums(row) = total
  end do
  call check(all(sums == [(400 * row + 10, row = 1, 8)]), "the original's value")
  call conclude()
end program
