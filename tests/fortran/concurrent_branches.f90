! A DO CONCURRENT with branches becomes a kernel too. One that ran on the host would lose its results
! at the end of the data region.
! RUN: %fc -O2 -fdo-concurrent-to-openmp=device -I%S/Inputs %s -o %t 2>&1 | count 0
! RUN: %run %t
include 'verdict.inc'

program branches
  use verdict
  implicit none
  integer, parameter :: n = 300
  integer :: a(n), grid(5, n), work(5, n), i

  !$omp target data map(alloc: a)
  call jumps()
  call clauses(7)
  !$omp end target data
  call nests()
  call columns(grid, work)
  call conclude()
contains
  subroutine expect(values, what)
    integer :: values(n)
    character(*) :: what
    a = -1
    !$omp target update from(a)
    call check(all(a == values), what)
  end subroutine

  subroutine jumps()
    integer :: k
    do concurrent (i = 1:n)
      do k = 1, 10
        if (k > i) exit
      end do
      a(i) = k
    end do
    call expect([(min(i + 1, 11), i = 1, n)], 'exit')
    do concurrent (i = n:1:-1)
      select case (i)
      case (:3)
        a(i) = 1
      case default
        a(i) = 2
      end select
    end do
    call expect([(merge(1, 2, i <= 3), i = 1, n)], 'select case')
    do concurrent (i = 1:n)
      k = i
      a(i) = 0
      do while (k > 1)
        k = k / 2
        a(i) = a(i) + 1
      end do
    end do
    call expect([(31 - leadz(i), i = 1, n)], 'do while')
    do 20 concurrent (i = 1:n)
      if (a(i) < 0) error stop 'negative'
      a(i) = i
      if (i > 9) go to 20
      a(i) = 0
20  continue
    call expect([(merge(i, 0, i > 9), i = 1, n)], 'go to and error stop')
  end subroutine

  subroutine clauses(total)
    integer, value :: total
    integer :: own, start, highest
    own = 5
    start = 3
    highest = 0
    do concurrent (i = 1:n, mod(i, 2) == 0) local(own) local_init(start) reduce(+: total) &
        reduce(max: highest)
      own = i
      do while (own > 10)
        own = own - 10
      end do
      start = start + own
      total = total + start
      highest = max(highest, start)
    end do
    call check(all([total, highest, own, start] == [7 + 9 * n / 2, 13, 5, 3]), 'locality')
  end subroutine

  subroutine nests()
    integer(8) :: j
    integer :: k, count
    grid = 0
    !$omp target data map(tofrom: grid)
    rows: do concurrent (j = 1:n, i = 1:5:2)
      block
        integer :: parts(3)
        parts = i
        count = 0
        do concurrent (k = 1:3) reduce(+: count); if (k > 5) error stop; count = count + parts(k); end do
        do k = 1, 3
          if (j == k) cycle rows
        end do
        grid(i, j) = count
      end block
    end do rows
    !$omp end target data
    call check(all(grid(:, :3) == 0) .and. all(grid(:, 4:) == spread([3, 0, 9, 0, 15], 2, n - 3)), 'nests')
  end subroutine

  subroutine columns(to, from)
    integer :: to(:, :), from(:, :), j
    do concurrent (j = 1:size(to, 2))
      do i = 1, 5
        from(i, j) = i * j
      end do
      to(:, j) = from(:, j)
    end do
    call check(sum(to) == 15 * n * (n + 1) / 2, 'an element, and then a column')
    do concurrent (j = 1:n)
      i = n + 1 - j
      if (from(1, j) < 0) error stop 'negative'
      to(1, i) = j
      to(2, i) = to(1, i)
    end do
    call check(all(to(2, :) == [(j, j = n, 1, -1)]), 'a subscript that is set before a branch')
  end subroutine
end program
