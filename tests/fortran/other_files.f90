! A DO CONCURRENT calls a procedure of a second file, which uses a variable of a third.
! RUN: rm -rf %t && split-file %s %t && cd %t
! RUN: %fc -c constants.f90 forces.f90 && llvm-ar rcs libforces.a constants.o forces.o
! RUN: %fc -O2 -fdo-concurrent-to-openmp=device -I%S/Inputs main.f90 libforces.a -Wl,--gc-sections -o main
! RUN: %run %t/main
! RUN: %if !own-runner %{ not --crash %run ./main by name 2>&1 | FileCheck forces.f90 %}
! RUN: %if !own-runner %{ not --crash %run ./main by a binding 2>&1 | FileCheck forces.f90 --check-prefix=ANY %}
! RUN: %if !own-runner %{ not --crash %run ./main finalized 2>&1 | FileCheck forces.f90 --check-prefix=FINAL %}
! RUN: %if !own-runner %{ not --crash %run ./main by a bound assignment 2>&1 | FileCheck forces.f90 --check-prefix=BOUND %}
#--- constants.f90
module constants
  integer :: gravity = 0, drag = 0
  !$omp declare target(drag)
end module
#--- forces.f90
module forces
  use constants
  type body
  contains
    procedure, nopass :: weight
  end type
  type parcel
    integer :: mass
  contains
    final :: drop
  end type
  type load
    integer :: mass
  contains
    procedure :: lift
    generic :: assignment(=) => lift
  end type
  type cart
    type(load) :: cargo
  end type
contains
  ! CHECK: error: the DO CONCURRENT at {{.*}}main.f90:20 may call the procedure at {{.*}}forces.f90:[[@LINE+2]], which uses 'gravity',
  ! CHECK-SAME: `!$omp declare target(gravity)`
  elemental integer function weight(i)
    !$omp declare target
    integer, intent(in) :: i
    weight = gravity * i
  end function

  pure recursive integer function friction(i) result(total)
    !$omp declare target
    integer, intent(in) :: i
    total = drag
    if (i > 1) total = total + friction(i - 1)
  end function

  pure integer function force(i)
    !$omp declare target
    integer, intent(in) :: i
    force = friction(i) + weight(i)
  end function

  ! ANY: error: the DO CONCURRENT at {{.*}}main.f90:24 may call {{.*}}, which uses 'gravity',
  pure integer function weight_of(it, i)
    !$omp declare target
    class(body), intent(in) :: it
    integer, intent(in) :: i
    weight_of = it%weight(i)
  end function

  ! FINAL: may call the procedure at {{.*}}forces.f90:[[@LINE+1]], which uses 'gravity',
  pure subroutine drop(it)
    !$omp declare target
    type(parcel), intent(inout) :: it
    it%mass = gravity
  end subroutine

  pure integer function deliver(i)
    !$omp declare target
    integer, intent(in) :: i
    type(parcel) :: it
    it%mass = i
    deliver = it%mass
  end function

  ! BOUND: may call the procedure at {{.*}}forces.f90:[[@LINE+1]], which uses 'gravity',
  elemental subroutine lift(to, from)
    !$omp declare target
    class(load), intent(inout) :: to
    type(load), intent(in) :: from
    to%mass = gravity * from%mass
  end subroutine
end module
#--- main.f90
include 'verdict.inc'

program main
  use forces
  use verdict
  implicit none
  integer :: a(4), i
  class(body), allocatable :: ball

  allocate(ball)
  gravity = 10
  drag = 3
  !$omp target update to(drag)
  do concurrent (i = 1:4)
    a(i) = friction(i)
  end do
  call check(all(a == [3, 6, 9, 12]), 'a variable that is declare target')

  if (command_argument_count() == 2) then
    do concurrent (i = 1:4)
      a(i) = force(i)
    end do
  else if (command_argument_count() == 3) then
    do concurrent (i = 1:4)
      a(i) = weight_of(ball, i)
    end do
  else if (command_argument_count() == 1) then
    do concurrent (i = 1:4)
      a(i) = deliver(i)
    end do
  else if (command_argument_count() == 4) then
    block
      type(cart) :: full(4), empty(4)
      do concurrent (i = 1:4)
        empty(i) = full(i)
      end do
    end block
  end if
  call conclude()
end program
