! A kernel pays only for what it uses: these need no heap, no mailbox and no table of types. Many
! threads' automatic arrays and temporaries, which do need the heap, take turns at a small one.
! REQUIRES: grid
! UNSUPPORTED: no-libm
! RUN: %fc -O2 -cpp %s -o %t && %run %t
! RUN: not grep -a -e __ferry_uses_ -e __ferry_address_table %t
! RUN: %fc -O1 -cpp -DHEAP %s -o %t.heap && env LIBOMPTARGET_HEAP_SIZE=67108864 %run %t.heap
! RUN: not grep -a __ferry_uses_mailbox %t.heap
module particles
  implicit none
  type particle
    real(8) :: mass = 2, place(3) = 0
  end type
contains
  real(8) function energy(x, n)
    real(8), intent(in) :: x
    integer, intent(in) :: n
    !$omp declare target
#ifdef HEAP
    real(8) :: small(n), large(1000 * n)
    real(8), allocatable :: more(:)
    small = x
    large = x
    more = [small, large(::1000)]
    energy = sum(more) / 2
#else
    type(particle) :: p
    p = particle(place=[3, 4, 0] * x)
    energy = n * norm2(p%place) / 5 + modulo(4 * x, p%mass) + popcnt(transfer(x - 1, 0_8))
#endif
  end function
end module

program costs
  use omp_lib
  use particles
  implicit none
  real(8) :: x(500)
  integer :: i

  x = 1
  !$omp target teams distribute parallel do
  do i = 1, size(x)
    x(i) = merge(0d0, energy(x(i), 1 + mod(i, 4)), omp_is_initial_device())
  end do
  if (any(x /= [(1 + mod(i, 4), i = 1, size(x))])) stop 1
end program
