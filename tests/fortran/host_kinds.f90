! Modules and host code may name kinds that a GPU lacks, and a kernel's kinds are the host's.
! RUN: %fc -O2 -g %s -o %t && %run %t
program host_kinds
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_fortran_env, only: real_kinds
  use omp_lib
  implicit none
  integer, parameter :: wide = selected_real_kind(18)
  real(wide) :: third
  real(8) :: x, nan
  integer :: kind_there, count_there
  logical :: on_host, is_nan_there

  third = 1.0_wide / 3
  x = real(third, 8)
  nan = ieee_value(x, ieee_quiet_nan)
  !$omp target map(tofrom: x) map(from: kind_there, count_there, on_host, is_nan_there)
  on_host = omp_is_initial_device()
  x = 3 * x
  kind_there = wide
  count_there = size(real_kinds)
  is_nan_there = ieee_is_nan(nan)
  !$omp end target

  if (on_host .or. x /= 1 .or. ieee_is_nan(x) .or. .not. is_nan_there) stop 1
  if (kind_there /= kind(third) .or. count_there /= size(real_kinds)) stop 2
end program
