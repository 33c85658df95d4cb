! The intrinsic procedures of Fortran 2018 for arrays, against the host's values.
! REQUIRES: grid
! RUN: %fc -O0 %s -o %t.0 && %run %t.0
! RUN: %fc -O2 %s -o %t && %run %t
#include "../Inputs/against_host.inc"

module operations
  implicit none
  type pair
    integer :: first
    real :: second
  end type
contains
  pure integer function join(a, b)
    integer, intent(in) :: a, b
    !$omp declare target
    join = mod(3 * a + b, 1000)
  end function

  pure complex function turn(a, b)
    complex, value :: a, b
    !$omp declare target
    turn = a * (0, 1) + b
  end function

  pure character(2) function ends(a, b)
    character(2), intent(in) :: a, b
    !$omp declare target
    ends = a(1:1) // b(2:2)
  end function

  pure type(pair) function add(a, b)
    type(pair), intent(in) :: a, b
    !$omp declare target
    add = pair(a%first + b%first, a%second * b%second)
  end function
end module

subroutine compute(one)
  use operations
  use records
  implicit none
  integer, intent(in) :: one
  !$omp declare target
  integer :: n(-1:1, 4), cube(2, 3, 2), i, two
  real(8) :: d(3, 4)
  real :: r(3, 4)
  complex :: c(3, 4)
  logical :: m(3, 4)
  character(2) :: s(4)

  two = 2 * one
  n = reshape([(mod(7 * i * one, 11) - 3, i = 1, 12)], [3, 4])
  cube = reshape(n, [2, 3, 2])
  d = n / 4d0
  r = real(d) + 0.125
  c = cmplx(r, d)
  m = mod(n, 3) /= 0
  s = ['pq', 'ab', 'zz', 'ab']
  call reductions(n(:, 4:1:-1), d, r, c, m)
  call searches(n(:, 4:1:-1), d, r, m)
  call products(n, d, r, c, m)
  call rearrangements(n(:, 4:1:-1), d, m)
  call inquiries(n(:, ::2))
  T([lbound(n, one), ubound(n, two), size(n, one), lbound(n), ubound(n), rank(n)])
contains
  subroutine reductions(n, d, r, c, m)
    integer :: n(:, :)
    real(8) :: d(:, :)
    real :: r(:, :)
    complex :: c(:, :)
    logical :: m(:, :)
    type(pair) :: total
    T([sum(n), sum(n, m), product(n, m), sum(n(1, :), one), product(n(:0, :)), sum(n, one < 0)])
    T(sum(int(n, 1))); T(product(int(n, 8), m)); T(sum(int(n, 2)))
    T([sum(d), product(d, m), norm2(d), norm2(d(:, 2)), norm2(d * 1d300)])
    T([sum(r, m), product(r), norm2(r)]); T([sum(c), product(c, m)])
    T(sum(cube, two))
    T(product(c, one, m))
    T(norm2(d, two))
    T([iall(n, n > 4), iany(n, m), iparity(n), iall(n, one), iany(n, two, m), iparity(cube, 3 * one)])
    T([all(m), any(m), parity(m), all(m, one), any(m, two), parity(m, one), all(m(:0, :))])
    T([count(m), count(m, two)]); T(count(logical(m, 1), one, 8))
    T([reduce(n, join), reduce(n, join, two, m, 0), reduce(n(:0, 1), join, identity=9)])
    T(reduce(c, turn)); T(reduce(s, ends))
    total = reduce([pair(one, 2), pair(3, 4), pair(5, 6)], add)
    T(total%first); T(total%second)
  end subroutine

  subroutine searches(n, d, r, m)
    integer :: n(:, :)
    real(8) :: d(:, :), gaps(4)
    real :: r(:, :)
    logical :: m(:, :)
    T([maxval(n), minval(n, m), maxval(n, one, m), minval(cube, two), maxval(n(:0, :)), minval(n, n > 99)])
    T([maxval(d, m), minval(d), maxval(d, two), maxval(d(:0, :))]); T(minval(r, r > 99))
    T([maxval(s), minval(s), minval(reshape(s, [2, 2]), one)])
    T([maxloc(n), minloc(n, m), maxloc(n, back=.true.), minloc(cube, two), maxloc(n, n > 99), maxloc(n(1, :), one)])
    T([maxloc(d), minloc(r, one, m), minloc(s), minloc(s, back=one > 0)]); T(maxloc(d, kind=8))
    T([findloc(n, 4), findloc(n, 4, back=.true.), findloc(n, 99), findloc(cube, 4, two), findloc(n, 4., m)])
    T([findloc(d, 1), findloc(c, c(2, 3)), findloc(m, .false., one), findloc(s, 'ab  ', back=.true.)])
    gaps = [sqrt(-1d0 * one), 2d0, sqrt(-1d0 * one), 1d0]
    T([maxval(gaps), minval(gaps)]); T([maxloc(gaps), minloc(gaps), maxloc(gaps(::2))])
  end subroutine

  subroutine products(n, d, r, c, m)
    integer :: n(:, :)
    real(8) :: d(:, :)
    real :: r(:, :)
    complex :: c(:, :)
    logical :: m(:, :)
    T(dot_product(n(1, :), n(2, :))); T(dot_product(d(:, 1), n(:, 2))); T(dot_product(r(1, :), r(3, :)))
    T(dot_product(c(1, :), c(2, :))); T(dot_product(c(1, :), d(2, :))); T(dot_product(m(1, :), m(2, :)))
    T(matmul(n, transpose(n(:2, :))))
    T(matmul(transpose(d), r(:, :2)))
    T(matmul(c, d(1, :)))
    T(matmul(n(:, 1), r))
    T(matmul(m(:, :2), m(:2, :)))
  end subroutine

  subroutine rearrangements(n, d, m)
    integer :: n(:, :)
    real(8) :: d(:, :)
    logical :: m(:, :)
    T([cshift(n, one), cshift(n, [1, -6, 2], two), cshift(n(2, :), -5 * one), cshift(cube, n(:2, :2), two)])
    T([eoshift(n, one), eoshift(n, [1, -6, -2], [7, 8, 9], two), eoshift(n(2, :), -one, 5)])
    T(eoshift(s, two))
    T(pack(d, m))
    T([pack(n, n > 4, [(i, i = 1, 6)]), pack(n, one > 0), unpack(n(1, :), m(:2, :2), -1), unpack(n(1, :), n > 5, n)])
    T(reshape(n, [two, 3, 3], [-1, -2], [3, one, 2]))
    T(spread(n, two, two))
    T(spread(one, 1, 3))
    T(transpose(d))
    T([merge(n, -n, m), transfer(d(:, 1), [0]), transfer(n, 0, 5 * one)])
  end subroutine

  subroutine inquiries(any_rank)
    integer :: any_rank(..)
    T([rank(any_rank), size(any_rank), size(any_rank, two), shape(any_rank), lbound(any_rank), ubound(any_rank)])
    T(is_contiguous(any_rank))
  end subroutine
end subroutine
