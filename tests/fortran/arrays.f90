! Array assignments and ASSOCIATED, for which flang calls its library.
! REQUIRES: grid
! RUN: %fc -O0 %s -o %t.0 && %run %t.0
! RUN: %fc -O2 %s -o %t && %run %t
program arrays
  use omp_lib
  implicit none
  integer, target :: a(8), grid(3, 4)
  integer, pointer :: p(:)
  integer :: i
  logical :: whole, strided, on_host

  a = [(i, i = 1, 8)]
  !$omp target map(tofrom: a) map(from: grid, whole, strided, on_host) map(alloc: p)
  on_host = omp_is_initial_device()
  grid = 7
  grid(2, :) = a(7:1:-2)
  a(2:8) = a(1:7)
  p => a
  whole = associated(p, a)
  strided = associated(p, a(1:8:2))
  !$omp end target

  if (on_host .or. .not. whole .or. strided) stop 1
  if (any(a /= [1, 1, 2, 3, 4, 5, 6, 7])) stop 2
  if (any(grid(2, :) /= [7, 5, 3, 1]) .or. any(grid(1, :) /= 7)) stop 3
end program
