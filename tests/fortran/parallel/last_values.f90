! The values that `loop`, `linear` and wide reductions leave behind.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O2 -J%t.modules -I%S/../Inputs %s -o %t && %run %t
include 'verdict.inc'

program last_values
  use verdict
  implicit none
  integer :: a(6, 4), ends(5), i, j, k, x, n
  integer(16) :: most, least(2)
  n = 6

  !$omp target map(from: a, ends)
  !$omp loop collapse(2)
  do j = 4, 1, -1
    do i = 1, n, 2
      a(i, j) = i
    end do
  end do
  ends(1:2) = [i, j]
  !$omp loop private(x, i)
  do i = 1, 3
    a(i, 1) = i
  end do
  ends(3) = i
  !$omp parallel
  !$omp loop
  do k = 1, n
    a(k, 2) = k
  end do
  !$omp end parallel
  ends(4) = k
  !$omp end target
  call check(all(ends(:4) == [7, 0, 7, 7]), 'the counters of `loop`')

  !$omp target parallel do private(x) map(from: a, ends)
  do j = 1, 4
    x = 100 * j
    !$omp simd linear(x: 3)
    do i = n, 1, -1
      a(i, j) = x
      x = x + 3
    end do
    ends(j) = x
  end do
  call check(all(a(:, 2) == [215, 212, 209, 206, 203, 200]) .and. ends(4) == 418, 'a nested `linear`')

  x = 5
  !$omp target map(x) map(from: a, ends)
  !$omp parallel do simd linear(x: 2) collapse(2) schedule(static, 1) num_threads(5)
  do j = 1, 4
    do i = 1, n
      a(i, j) = x
      x = x + 2
    end do
  end do
  !$omp parallel num_threads(3)
  !$omp do simd linear(x) schedule(static, 1)
  do i = 1, 4
    ends(i) = x
    x = x + 1
  end do
  !$omp end parallel
  !$omp end target
  call check(all([a] == [(5 + 2 * i, i = 0, 23)]), '`linear` on `parallel do simd`')
  call check(all(ends(:4) == [53, 54, 55, 56]) .and. x == 57, '`linear` on `do simd`')

  !$omp parallel do simd linear(x)
  do i = 1, n
    x = x + 1
  end do
  !$omp target map(x) map(from: ends)
  !$omp parallel do linear(x: -2) num_threads(3)
  do i = 1, 5
    ends(i) = x
    x = x - 2
  end do
  !$omp end target
  call check(all(ends == [63, 61, 59, 57, 55]) .and. x == 53, '`linear` on `do`')

  !$omp parallel do collapse(2) schedule(dynamic, n / 3) lastprivate(x)
  do j = 1, n
    do i = 1, n
      x = 10 * j + i
    end do
  end do
  call check(x == 66, 'a collapsed loop of the host, in chunks')

  most = -2_16**100
  least = 2_16**100
  !$omp target teams distribute parallel do reduction(max: most) reduction(min: least)
  do i = 1, n
    most = max(most, -2_16**70 * i)
    least = min(least, 2_16**70 * i)
  end do
  call check(most == -2_16**70 .and. all(least == 2_16**70), 'extremes of integer(16)')
  call conclude()
end program
