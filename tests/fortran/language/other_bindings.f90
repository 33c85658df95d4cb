! A kernel calls the bindings and the final subroutine of a type from another file.
! RUN: rm -rf %t && split-file %s %t && cd %t
! RUN: %fc -O1 -I%S/../Inputs -c shapes.f90 main.f90
! RUN: %fc shapes.o main.o -o first && %run %t/first
! RUN: %fc -O1 main.o shapes.o -o last && %run %t/last
! RUN: %if grid && !own-runner %{ not --crash %run ./last absent 2>&1 | FileCheck %s %}
! CHECK: the device has no version of that function
#--- shapes.f90
module shapes
  implicit none
  type shape
    integer :: side = 3
  contains
    procedure :: label, area, perimeter
    final :: drop
  end type
  integer :: dropped = 0
  !$omp declare target(dropped)
contains
  integer function label(self)
    class(shape), intent(in) :: self
    label = -self%side
  end function

  integer function area(self)
    !$omp declare target
    class(shape), intent(in) :: self
    area = self%side**2
  end function

  integer function perimeter(self)
    !$omp declare target
    class(shape), intent(in) :: self
    perimeter = 4 * self%side
  end function

  subroutine drop(self)
    !$omp declare target
    type(shape), intent(inout) :: self
    dropped = dropped + 1
  end subroutine

  integer function drops()
    !$omp declare target
    drops = dropped
  end function
end module
#--- main.f90
include 'verdict.inc'

program other_bindings
  use shapes
  use verdict
  implicit none
  class(shape), allocatable :: any
  type(shape) :: known
  integer :: results(4)
  logical :: calls_absent

  allocate (any)
  calls_absent = command_argument_count() > 0
  !$omp target map(to: any, known) map(from: results)
  results(1:3) = [any%area(), any%perimeter(), known%perimeter()]
  if (calls_absent) results(1) = any%label()
  block
    type(shape) :: passing
    passing%side = 1
  end block
  results(4) = drops()
  !$omp end target
  call check(all(results == [9, 12, 12, 1]), 'each call comes to its own procedure')
  call conclude()
end program
