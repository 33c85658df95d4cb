! Complex numbers and strings pass between Fortran's device code and C's.
! REQUIRES: grid
! RUN: %cc -O2 -c %S/../Inputs/by_value.c -o %t.o
! RUN: %fc -O0 %s %t.o -o %t && %run %t
complex function halved(z) bind(c)
  complex, value :: z
  !$omp declare target
  halved = z / 2
end function

program with_c
  use omp_lib
  implicit none
  interface
    complex(8) function combined(z, w) bind(c)
      complex(8), value :: z
      complex, value :: w
    end function
  end interface
  integer(8), external :: last_letter
  complex(8) :: z
  integer(8) :: letter
  logical :: on_host

  !$omp target map(from: z, letter, on_host)
  on_host = omp_is_initial_device()
  z = combined((1d0, 2d0), (6, 8))
  letter = last_letter('abc', 1)
  !$omp end target
  if (on_host .or. z /= (-5, 10) .or. letter /= iachar('d')) stop 1
end program
