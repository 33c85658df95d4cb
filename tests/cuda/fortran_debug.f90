! Several files of Fortran link for NVIDIA with full debug information.
! REQUIRES: cuda-toolkit, fortran
! RUN: rm -rf %t && split-file %s %t && cd %t
! RUN: ferry fc --for=sm_90 -O0 -g -c twice.f90
! RUN: ferry fc --for=sm_90 -O0 -g main.f90 twice.o -o main 2>&1 | count 0
! RUN: ferry info main | grep "^Image for.*sm_90"

!--- twice.f90
module doubling
contains
  subroutine twice(x)
    !$omp declare target
    real :: x
    x = 2 * x
  end subroutine
end module

!--- main.f90
use doubling
real :: x
x = 1
!$omp target map(x)
call twice(x)
!$omp end target
end
