! Results that kernels leave in dummy arguments.
program summary
  implicit none
  real(8) :: a(50), mass
  complex(8) :: phase
  logical :: is_thin
  a = 0.5
  call measure(a, mass, phase, is_thin)
  print *, mass, phase, is_thin
contains
  subroutine measure(a, mass, phase, is_thin)
    real(8) :: a(50), mass
    complex(8) :: phase
    logical :: is_thin
    integer :: i
    mass = 0
    phase = 0
    is_thin = .false.
    !$omp target map(tofrom : mass) map(tofrom : phase) map(tofrom : is_thin)
    !$omp parallel do reduction(+ : mass)
    do i = 1, 50
      mass = mass + a(i)
    end do
    phase = cmplx(mass, 1, 8)
    if (mass < 100) is_thin = .true.
    !$omp end target
  end subroutine
end program
