! What a GPU's Fortran library lacks stops the build with its line and its name in Fortran.
! REQUIRES: grid
! RUN: not %fc -O1 %s -o %t 2>&1 | FileCheck %s --implicit-check-not=_Fortran --implicit-check-not='cannot use'
program refusals
  implicit none
  real :: x(4)
  real(10) :: wide(2, 2)
  integer(16) :: long(2)
  integer :: n
  logical :: is_open

  !$omp target map(x, wide, long, n, is_open)
  ! CHECK-DAG: refusals.f90:[[# @LINE + 1]]: a kernel cannot use RANDOM_NUMBER. Do that outside the target region
  call random_number(x)
  ! CHECK-DAG: refusals.f90:[[# @LINE + 1]]: a kernel cannot use CPU_TIME.
  call cpu_time(x(1))
  ! CHECK-DAG: refusals.f90:[[# @LINE + 1]]: a kernel cannot use SYSTEM_CLOCK.
  call system_clock(n)
  ! CHECK-DAG: refusals.f90:[[# @LINE + 1]]: a kernel cannot use OPEN.
  open (10, file='data', status='old')
  ! CHECK-DAG: refusals.f90:[[# @LINE + 1]]: a kernel cannot use READ from an external unit.
  read (10, *) n
  ! CHECK-DAG: refusals.f90:[[# @LINE + 1]]: a kernel cannot use INQUIRE.
  inquire (10, opened=is_open)
  ! CHECK-DAG: refusals.f90:[[# @LINE + 1]]: a GPU has no NORM2 for this type and kind.
  wide(1, 1) = norm2(wide)
  ! CHECK-DAG: refusals.f90:[[# @LINE + 1]]: a GPU has no IPARITY for this type and kind.
  n = int(iparity(long))
  !$omp end target
end program
