! A procedure with a DO CONCURRENT that both kernels and the host call.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -fdo-concurrent-to-openmp=device -J%t.modules -I%S/Inputs %s -o %t && %run %t
! RUN: %if !own-runner %{ ferry profile -o %t.profile %t 2>&1 | FileCheck %s %}
! CHECK: steps::add {{.*}}concurrent_on_both.f90:
include 'verdict.inc'

module steps
  implicit none
contains
  pure subroutine add(a, amount)
    integer, intent(inout) :: a(:)
    integer, intent(in) :: amount
    integer :: i
    do concurrent (i = 1:size(a))
      a(i) = a(i) + amount
    end do
  end subroutine

  pure recursive subroutine add_ones(a, count)
    !$omp declare target
    integer, intent(inout) :: a(:)
    integer, intent(in) :: count
    call add(a, 1)
    if (count > 1) call add_ones(a, count - 1)
  end subroutine
end module

program concurrent_on_both
  use steps
  use verdict
  implicit none
  integer :: table(4, 3), j

  table = 0
  !$omp target data map(table)
  do concurrent (j = 1:3)
    call add(table(:, j), 10)
  end do
  call add(table(:, 1), 100)
  call add_ones(table(:, 2), 2)
  !$omp target
  call add_ones(table(:, 3), 3)
  !$omp end target
  call clear(table(4:4, 1))
  do concurrent (j = 2:3)
    call clear(table(4:4, j))
  end do
  !$omp end target data
  call check(all(table(3, :) == [110, 12, 13]), "the host's calls use the device's data")
  call check(all(table(4, :) == 0), 'an internal procedure')
  call conclude()
contains
  pure subroutine clear(a)
    integer, intent(out) :: a(:)
    integer :: i
    do concurrent (i = 1:size(a))
      a(i) = 0
    end do
  end subroutine
end program
