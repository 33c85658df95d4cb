! Bounds, schedules, barriers and the last values of loops.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -J%t.modules -I%S/../Inputs %s -o %t
! RUN: %run env OMP_TARGET_OFFLOAD=mandatory OMP_NUM_THREADS=3 %t
include 'verdict.inc'

module orphans
  implicit none
contains
  subroutine fill_and_mirror(a, b, n, total)
    !$omp declare target
    integer :: n, a(n), b(n), total, i
    !$omp do
    do i = 1, n
      a(i) = i
    end do
    !$omp do reduction(+: total)
    do i = 1, n
      b(i) = a(n + 1 - i)
      total = total + b(i)
    end do
  end subroutine

  subroutine double_in_parallel(a, n)
    !$omp declare target
    integer :: n, a(n), i
    !$omp parallel do
    do i = 1, n
      a(i) = 2 * a(i)
    end do
  end subroutine

  subroutine raise_in_parallel(a)
    !$omp declare target
    integer :: a(:), i
    !$omp loop bind(parallel)
    do i = 1, size(a)
      a(i) = a(i) + 1
    end do
  end subroutine

  subroutine negate_in_teams(a, n)
    !$omp declare target
    integer :: n, a(n), i
    !$omp loop bind(teams)
    do i = 1, n
      a(i) = -a(i)
    end do
  end subroutine
end module

program loops
  use verdict
  use orphans
  implicit none
  integer, parameter :: n = 600
  integer :: k
  integer, parameter :: upward(n) = [(k, k = 1, n)]

  call bounds(1, n, 1)
  call bounds(n, 3, -7)
  call bounds(5, 4, 1)
  call ends_of_ranges()
  call chunks(7)
  call on_demand()
  call barriers()
  call orphaned()
  call last_values()
  call generic_loops()
  call left_to_the_host(.false.)
  call loop_of_each_thread()
  call conclude()
contains
  subroutine bounds(first, last, step)
    integer :: first, last, step, i, j, visits(n), wanted(n), grid(n, -2:2)
    visits = 0; wanted = 0; grid = 0
    wanted(first:last:step) = 1
    !$omp target teams distribute parallel do simd map(visits)
    do i = first, last, step
      visits(i) = visits(i) + 1
    end do
    !$omp target teams distribute num_teams(3) map(visits)
    do i = first, last, step
      visits(i) = visits(i) + 1
    end do
    !$omp target teams distribute parallel do collapse(2) num_teams(3) map(grid)
    do j = 2, -2, -1
      do i = first, last, step
        grid(i, j) = grid(i, j) + j
      end do
    end do
    call check(all(visits == 2 * wanted), 'bounds')
    call check(all([(all(grid(:, j) == j * wanted), j = -2, 2)]), 'collapse')
  end subroutine

  subroutine ends_of_ranges()
    integer(8) :: wide, total
    integer(1) :: narrow
    integer :: i, count
    total = 0; count = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do wide = 2_8**40, 2_8**42, 2_8**33
      total = total + wide / 2_8**33
    end do
    !$omp target parallel do reduction(+: count)
    do narrow = -100_1, 100_1
      count = count + 1
    end do
    !$omp target teams distribute parallel do reduction(+: count)
    do i = huge(i) - 300, huge(i) - 1
      count = count + 1
    end do
    call check(total == 385 * 320 .and. count == 501, 'ends of ranges')
  end subroutine

  subroutine chunks(chunk)
    integer :: chunk, team(n), thread(n), i, threads
    !$omp target teams distribute num_teams(3) dist_schedule(static, chunk) map(from: team)
    do i = 1, n
      team(i) = omp_get_team_num()
    end do
    call check(all(team == mod((upward - 1) / chunk, 3)), 'dist_schedule')
    !$omp target teams distribute parallel do num_teams(3) dist_schedule(static, 50_8) &
    !$omp& schedule(static, chunk) num_threads(4) map(from: team, thread, threads)
    do i = 1, n
      team(i) = omp_get_team_num()
      thread(i) = omp_get_thread_num()
      if (i == 1) threads = omp_get_num_threads()
    end do
    call check(all(team == mod((upward - 1) / 50, 3)), 'combined dist_schedule')
    call check(all(thread == mod(mod(upward - 1, 50) / chunk, threads)), 'combined schedule')
    !$omp target parallel do num_threads(3) schedule(static) map(from: thread)
    do i = 1, n
      thread(i) = omp_get_thread_num()
    end do
    call check(all(thread == (upward - 1) / 200), 'one run for each thread')
  end subroutine

  subroutine on_demand()
    integer :: visits(n), order(n), next, i
    visits = 0; next = 0
    !$omp target teams distribute parallel do num_teams(2) dist_schedule(static, 170) &
    !$omp& schedule(dynamic, 3) map(visits)
    do i = 1, n
      visits(i) = visits(i) + 1
    end do
    !$omp target parallel map(visits, next) map(from: order)
    !$omp do schedule(guided)
    do i = 1, n
      visits(i) = visits(i) + 1
    end do
    !$omp do schedule(runtime)
    do i = n, 1, -1
      visits(i) = visits(i) + 1
    end do
    !$omp do ordered
    do i = 1, n
      !$omp ordered
      next = next + 1
      order(next) = i
      !$omp end ordered
    end do
    !$omp end target parallel
    call check(all(visits == 3), 'schedules')
    call check(all(order == upward), 'ordered')
  end subroutine

  subroutine barriers()
    integer :: a(n), b(n), c(n), d(n), i, x, y
    a = -1; x = 0; y = 0
    !$omp target parallel map(to: a) map(from: b, c, d) map(x, y)
    !$omp do
    do i = 1, n
      a(i) = i
    end do
    !$omp do
    do i = 1, n
      b(i) = a(n + 1 - i)
    end do
    !$omp sections
    x = b(1)
    !$omp section
    y = b(n)
    !$omp end sections
    !$omp single
    x = x + y
    !$omp end single
    !$omp workshare
    c = b + x
    d = c(n:1:-1)
    !$omp end workshare
    !$omp end target parallel
    call check(all(b == upward(n:1:-1)), 'barrier after do')
    call check(all(d == upward + n + 1), 'sections, single and workshare')
  end subroutine

  subroutine orphaned()
    integer :: a(n), b(n), total, columns(n, 4), j
    total = 0; columns = spread(upward, 2, 4)
    !$omp target parallel map(from: a, b) map(total)
    call fill_and_mirror(a, b, n, total)
    !$omp end target parallel
    !$omp target teams distribute map(columns)
    do j = 1, 4
      call double_in_parallel(columns(:, j), n)
    end do
    call check(all(b == upward(n:1:-1)) .and. total == sum(upward), 'orphaned do')
    call check(all(columns == 2 * spread(upward, 2, 4)), 'orphaned parallel')
    !$omp target teams num_teams(3) map(a)
    call negate_in_teams(a, n)
    !$omp end target teams
    call check(all(a == -upward), 'orphaned loop')
  end subroutine

  subroutine loop_of_each_thread()
    integer :: sums(0:1), own, i
    !$omp target parallel num_threads(2) private(own) map(from: sums)
    own = omp_get_thread_num()
    !$omp loop bind(thread) reduction(+: own)
    do i = 1, n
      own = own + i
    end do
    sums(omp_get_thread_num()) = own
    !$omp end target parallel
    call check(all(sums == [0, 1] + sum(upward)), 'bind(thread)')
  end subroutine

  subroutine last_values()
    integer :: i, j, last, pair(2), offset, seen(n)
    !$omp target parallel do lastprivate(last, pair) map(from: last, pair)
    do i = 1, n, 7
      last = i
      pair = [i, -i]
    end do
    call check(last == 596 .and. all(pair == [596, -596]), 'lastprivate')
    offset = 10
    !$omp target parallel do lastprivate(i) linear(offset: 2) map(from: i, seen) map(offset)
    do i = 1, n
      seen(i) = offset
      offset = offset + 2
    end do
    call check(i == n + 1 .and. all(seen == 8 + 2 * upward) .and. offset == 10 + 2 * n, 'linear')
    !$omp target parallel do collapse(2) lastprivate(last) map(from: last)
    do j = 1, 5
      do i = 1, 9
        last = 10 * j + i
      end do
    end do
    call check(last == 59, 'lastprivate of a nest')
  end subroutine

  subroutine generic_loops()
    integer :: grid(n, 5), i, j, total
    grid = 0; total = 0
    !$omp target teams loop map(grid)
    do j = 1, 5
      !$omp loop
      do i = 1, n
        grid(i, j) = i
      end do
    end do
    !$omp target teams loop collapse(2) reduction(+: total) map(to: grid)
    do j = 1, 5
      do i = 1, n
        total = total + grid(i, j)
      end do
    end do
    !$omp target parallel loop reduction(+: total)
    do i = 1, n
      total = total + i
    end do
    call check(total == 6 * sum(upward), 'loop')
    !$omp target teams loop map(grid)
    do j = 1, 5
      call raise_in_parallel(grid(:, j))
    end do
    call check(all(grid == spread(upward + 1, 2, 5)), 'an orphaned loop under teams loop')
  end subroutine

  subroutine left_to_the_host(is_large)
    logical :: is_large
    integer :: visits(n), i, teams
    visits = 0
    !$omp target teams distribute parallel do if(is_large)
    do i = 1, n
      visits(i) = visits(i) + 1
    end do
    do teams = 1, 3
      !$omp target teams distribute parallel do if(is_large) num_teams(teams) num_threads(2)
      do i = 1, n
        visits(i) = visits(i) + 1
      end do
    end do
    call check(all(visits == 4), 'a false if clause')
  end subroutine
end program
