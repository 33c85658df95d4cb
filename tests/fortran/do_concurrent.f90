! DO CONCURRENT loops become kernels, and keep Fortran's rules for their variables.
! UNSUPPORTED: no-libm
! RUN: %fc -O2 -fdo-concurrent-to-openmp=device %s -o %t && %run %t
program concurrent
  implicit none
  interface
    pure logical(c_bool) function on_host() bind(c, name='omp_is_initial_device')
      use iso_c_binding
    end function
  end interface
  integer, parameter :: n = 1000
  real(8), allocatable :: a(:)
  integer :: grid(0:30, -2:20), i

  allocate(a(n))
  do concurrent (i = 1:n)
    a(i) = merge(0, 2 * i, logical(on_host()))
  end do
  if (any(a /= [(2 * i, i = 1, n)])) stop 1
  call within_region()
  call reductions(a)
  call unspecified_locality(a)
  call varying_subscripts()
  call whole_arrays(5)
  call nests(grid, 30, grid(:, 0))
contains
  subroutine within_region()
    integer, parameter :: signs(0:1) = [1, -1]
    integer :: sums(9), i, j, k, term, total
    !$omp target teams distribute private(total, term)
    do k = 1, 9
      total = 0
      term = k
      do concurrent (i = 1:3, j = 1:2) local_init(term) reduce(+: total)
        term = term * i * j
        total = total + term
      end do
      sums(k) = total * signs(mod(k, 2))
    end do
    if (any(sums /= [(18 * k * (-1)**k, k = 1, 9)])) stop 6
  end subroutine

  subroutine reductions(x)
    real(8) :: x(:), total, most
    integer :: i, count, bins(0:3)
    logical :: all_even
    total = 1
    most = 0
    count = 0
    bins = 0
    all_even = .true.
    do concurrent (i = 1:size(x)) reduce(+: total, count) reduce(max: most) reduce(.and.: all_even)
      total = total + x(i)
      count = count + 1
      most = max(most, x(i))
      all_even = all_even .and. i < 700
    end do
    if (total /= n * (n + 1) + 1 .or. count /= n .or. most /= 2 * n .or. all_even) stop 2
    do concurrent (i = 1:n) reduce(+: bins)
      bins(mod(i, 4)) = bins(mod(i, 4)) + 1
    end do
    if (any(bins /= n / 4)) stop 3
  end subroutine

  pure subroutine powers(x, y)
    real(8), intent(in) :: x
    real(8), intent(out) :: y(2)
    integer :: k
    do concurrent (k = 1:2)
      y(k) = x**k
    end do
  end subroutine

  subroutine unspecified_locality(x)
    real(8) :: x(n), y(n), t, u, work(3), pair(2), start
    complex(8) :: turn
    integer :: i, k, place
    turn = (0, 3)
    place = -1
    start = 7
    do concurrent (i = 1:n) local(u) local_init(start)
      t = x(i)
      do k = 1, 3
        work(k) = t + k
      end do
      call powers(t, pair)
      u = aimag(turn) + start
      start = 0
      if (t == 1234) place = i
      y(i) = work(1) + work(3) + pair(2) + u
    end do
    if (any(y /= 2 * x + 4 + x * x + 10) .or. place /= 617 .or. start /= 7) stop 4
  end subroutine

  subroutine varying_subscripts()
    integer, parameter :: many = 20000
    integer :: i, k, first(many), sums(many), tail(8), window(8), pair(0:1), once(9)
    first = [(mod(i, 5) + 1, i = 1, many)]
    once = 1
    do concurrent (i = 1:many)
      do k = first(i), 8
        tail(k) = i
      end do
      do k = first(i), first(i) + 2
        window(k) = i
      end do
      pair(mod(i, 2)) = i
      if (i < 9) once(i + 1) = once(i + 1) + i
      sums(i) = sum(tail(first(i):)) + sum(window(first(i):first(i) + 2)) + pair(mod(i, 2))
    end do
    if (any(sums /= [(i * (13 - first(i)), i = 1, many)]) .or. any(once /= [(i, i = 1, 9)])) stop 7
  end subroutine

  pure integer function total_of(x)
    integer, intent(in) :: x(:)
    total_of = sum(x)
  end function

  subroutine whole_arrays(m)
    integer :: m, i, fixed(8), shifted(-1:2), automatic(2:m), totals(4)
    fixed = 1
    shifted = 10
    automatic = 100
    do concurrent (i = 1:4)
      totals(i) = i * (total_of(fixed) + total_of(shifted) + total_of(automatic))
    end do
    if (any(totals /= 448 * [1, 2, 3, 4])) stop 8
  end subroutine

  subroutine nests(g, m, column)
    integer :: m, g(0:m, -2:20), column(5:), i, j, copy(5:35)
    g = 0
    do concurrent (i = 0:m:2, j = 20:-2:-1, i /= j)
      g(i, j) = 100 * i + j
    end do
    do concurrent (i = 5:35)
      copy(i) = column(i)
    end do
    if (g(2, 2) /= 0 .or. g(1, 5) /= 0 .or. g(30, -2) /= 2998 .or. copy(9) /= 400) stop 5
  end subroutine
end program
