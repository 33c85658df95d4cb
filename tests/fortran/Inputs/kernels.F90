module kernels
contains
  subroutine report(x)
    integer :: x
    !$omp target map(tofrom: x)
    x = x + INCREMENT
    print '(a, i0)', 'Fortran kernel: ', x
    !$omp end target
  end subroutine
end module
