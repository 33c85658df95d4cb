! A procedure with a DO CONCURRENT that both kernels and the host call.
! RUN: rm -rf %t && split-file %s %t && cd %t
! RUN: %fc -O1 -g -fdo-concurrent-to-openmp=device -c steps.f90
! RUN: %fc -O1 -c plain.f90
! RUN: %fc -O1 -fdo-concurrent-to-openmp=device -I%S/Inputs main.f90 steps.o plain.o -o main
! RUN: %run %t/main
! RUN: %if !own-runner %{ ferry profile -o profile ./main 2>&1 | FileCheck %s %}
! CHECK: steps::add {{.*}}steps.f90:
#--- steps.f90
module steps
  implicit none
  type adder
  contains
    procedure, nopass :: add
  end type
contains
  pure subroutine add(a, amount)
    !$omp declare target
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

  pure function doubled(a)
    !$omp declare target
    integer, intent(in) :: a(:)
    integer :: doubled(size(a)), i
    do concurrent (i = 1:size(a))
      doubled(i) = 2 * a(i)
    end do
  end function

  pure integer function total(a, factor) bind(c)
    !$omp declare target
    integer, intent(in) :: a(4)
    integer, value :: factor
    integer :: i, sum
    sum = 0
    do concurrent (i = 1:4) reduce(+: sum)
      sum = sum + factor * a(i)
    end do
    total = sum
  end function
end module

subroutine negate(a)
  !$omp declare target
  integer :: a(4), i
  do concurrent (i = 1:4)
    a(i) = -a(i)
  end do
end subroutine
#--- plain.f90
! The region runs on the host, and so must the loops that it comes to.
subroutine add_on_host(table)
  use steps
  integer :: table(4, 3), j
  !$omp target teams distribute parallel do if(target: .false.)
  do j = 1, 3
    call add(table(:, j), 5)
  end do
end subroutine
#--- main.f90
include 'verdict.inc'

program concurrent_on_both
  use steps
  use verdict
  implicit none
  integer :: table(4, 3), j
  class(adder), allocatable :: object
  procedure(add), pointer :: step
  external :: negate, add_on_host

  table = 0
  allocate (object)
  step => add
  !$omp target data map(table)
  do concurrent (j = 1:3)
    call add(table(:, j), 10)
  end do
  call add_on_host(table)
  call add(table(:, 1), 100)
  call object%add(table(:, 1), 200)
  call step(table(:, 1), 400)
  call apply(negate)
  call add_ones(table(:, 2), 2)
  !$omp target
  call add_ones(table(:, 3), 3)
  !$omp end target
  call clear(table(4:4, 1))
  do concurrent (j = 2:3)
    call clear(table(4:4, j))
  end do
  call check(all(doubled(table(:, 2)) == [24, 24, 24, 0]), 'a result that is an array')
  call check(total(table(:, 3), 2) == 78, 'a result and an argument by value')
  call check(all(table == 5), "a region on the host uses the host's data")
  !$omp end target data
  call check(all(table(3, :) == [-710, 12, 13]), "the host's calls use the device's data")
  call check(all(table(4, :) == 0), 'an internal procedure')
  call conclude()
contains
  subroutine apply(action)
    external :: action
    call action(table(:, 1))
  end subroutine

  pure subroutine clear(a)
    integer, intent(out) :: a(:)
    integer :: i
    do concurrent (i = 1:size(a))
      a(i) = 0
    end do
  end subroutine
end program
