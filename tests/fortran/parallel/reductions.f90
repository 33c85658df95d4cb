! Reductions of each type and shape, on each construct; atomics and critical sections.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O2 -J%t.modules -I%S/../Inputs %s -o %t
! RUN: %run env OMP_TARGET_OFFLOAD=mandatory OMP_NUM_THREADS=3 %t
include 'verdict.inc'

module points
  implicit none
  type :: point
    real(8) :: x
    integer :: count
  end type
contains
  pure type(point) function plus(a, b)
    type(point), intent(in) :: a, b
    plus%x = a%x + b%x
    plus%count = a%count + b%count
  end function
end module

program reductions
  use verdict
  use points
  implicit none
  integer, parameter :: n = 600
  real(8) :: table(4, 3)

  call scalars()
  call fixed_arrays()
  table = 1
  call described_arrays(table(:, 2), 5)
  call check(all(table(:, 2) == 1 + n / 4) .and. sum(table) == 12 + n, 'assumed shape')
  call arrays_of_teams_loop(table(:, 3))
  call two_levels()
  call several_loops()
  call atomics()
  call conclude()
contains
  subroutine scalars()
    integer :: i
    integer(1) :: bits
    integer(2) :: least
    logical :: every, some
    complex :: z
    complex(8) :: turn
    type(point) :: p
    !$omp declare reduction(add: point: omp_out = plus(omp_out, omp_in)) &
    !$omp& initializer(omp_priv = point(0, 0))
    bits = 0; least = 1000; every = .true.; some = .false.; z = 1; turn = 2; p = point(1, 2)
    !$omp target teams distribute parallel do num_teams(3) reduction(ior: bits) reduction(min: least) &
    !$omp& reduction(.and.: every) reduction(.or.: some) reduction(+: z) reduction(*: turn) reduction(add: p)
    do i = 1, n
      bits = ior(bits, int(mod(i, 32), 1))
      least = min(least, int(abs(i - 77) + 3, 2))
      every = every .and. i /= 500
      some = some .or. i == 333
      z = z + (1, -2)
      if (i > 3) turn = turn * (0, 1)
      p = plus(p, point(0.5d0, 1))
    end do
    call check(bits == 31 .and. least == 3 .and. .not. every .and. some, 'integers and logicals')
    call check(z == cmplx(1 + n, -2 * n) .and. turn == (0, 2), 'complex')
    call check(p%x == 1 + n / 2 .and. p%count == 2 + n, 'derived type')
  end subroutine

  subroutine fixed_arrays()
    integer :: bins(0:3), most(2, -1:1), total, i
    logical :: seen(10)
    complex(8) :: z(2)
    bins = 1; most = -1; total = 0; seen = .false.; z = 0
    !$omp target teams distribute parallel do num_teams(3) reduction(+: bins, total, z) reduction(max: most)
    do i = 1, n
      bins(mod(i, 4)) = bins(mod(i, 4)) + 1
      most(mod(i, 2) + 1, mod(i, 3) - 1) = max(most(mod(i, 2) + 1, mod(i, 3) - 1), i)
      total = total + 1
      z(2) = z(2) + (1, 2)
    end do
    !$omp target teams distribute num_teams(4) reduction(+: bins)
    do i = 1, n
      bins(mod(i, 4)) = bins(mod(i, 4)) + 1
    end do
    !$omp target parallel num_threads(37) reduction(.or.: seen) map(seen)
    !$omp do
    do i = 3, 9
      seen(i) = .true.
    end do
    !$omp end target parallel
    call check(all(bins == 1 + n / 2) .and. total == n .and. all(z == [(0, 0), (600, 1200)]), 'sums')
    call check(all(most == reshape([600, 597, 598, 595, 596, 599], [2, 3])), 'max of rank 2')
    call check(all(seen .eqv. [(i >= 3 .and. i <= 9, i = 1, 10)]), 'logical array')
  end subroutine

  subroutine described_arrays(part, m)
    real(8) :: part(:)
    integer :: m, automatic(m), i
    integer, allocatable :: counts(:, :), one
    real, pointer :: least(:)
    allocate(counts(-1:1, 200), one, least(2))
    automatic = 0; counts = 2; one = 1; least = 1000
    !$omp target teams distribute parallel do num_teams(2) reduction(+: part, automatic, counts, one) &
    !$omp& reduction(min: least)
    do i = 1, n
      part(mod(i, 4) + 1) = part(mod(i, 4) + 1) + 1
      automatic(mod(i, m) + 1) = automatic(mod(i, m) + 1) + 1
      counts(mod(i, 3) - 1, (i + 2) / 3) = counts(mod(i, 3) - 1, (i + 2) / 3) + 1
      one = one + 1
      least(mod(i, 2) + 1) = min(least(mod(i, 2) + 1), real(i))
    end do
    call check(all(automatic == n / m) .and. all(counts == 3) .and. one == n + 1, 'allocatable')
    call check(all(least == [2, 1]), 'pointer')
    deallocate(least)
  end subroutine

  subroutine arrays_of_teams_loop(column)
    real(8) :: column(2:)
    integer :: bins(-1:0), i
    bins = 1
    !$omp target teams loop num_teams(3) reduction(+: bins) reduction(max: column)
    do i = 1, n
      bins(-mod(i, 2)) = bins(-mod(i, 2)) + 1
      column(3) = max(column(3), real(i, 8))
    end do
    call check(all(bins == 1 + n / 2) .and. all(column == [1, n, 1, 1]), 'arrays of `teams loop`')
  end subroutine

  subroutine two_levels()
    integer :: sums(7), pairs(2, 7), visits(7), threads(7), pair(2), total, s, i, j
    visits = 0; total = 0
    !$omp target teams distribute num_teams(3) thread_limit(40) private(s, pair) reduction(+: total) &
    !$omp& map(from: sums, pairs, threads) map(visits)
    do j = 1, 7
      visits(j) = visits(j) + 1
      s = j
      pair = j
      !$omp parallel do reduction(+: s, pair) num_threads(2)
      do i = 1, 50
        s = s + i
        pair(mod(i, 2) + 1) = pair(mod(i, 2) + 1) + 1
        if (i == 1) threads(j) = omp_get_num_threads()
      end do
      sums(j) = s
      pairs(:, j) = pair
      total = total + s
    end do
    call check(all(sums == [(1275 + j, j = 1, 7)]) .and. all(visits == 1), 'column sums')
    call check(all(pairs(1, :) == [(25 + j, j = 1, 7)]) .and. total == sum(sums), 'both levels')
  end subroutine

  subroutine several_loops()
    integer :: total, other(n), round, i
    total = 0
    !$omp target teams num_teams(5) reduction(+: total) map(from: other)
    !$omp distribute parallel do
    do i = 1, n
      other(i) = i
    end do
    do round = 1, 3
      !$omp distribute parallel do reduction(+: total)
      do i = 1, n
        total = total + round
      end do
    end do
    !$omp end target teams
    call check(total == 6 * n .and. other(n) == n, 'a loop in a loop')
    !$omp target teams num_teams(5) reduction(+: total)
    !$omp distribute parallel do
    do i = 1, n
      !$omp atomic
      total = total + 1
    end do
    !$omp end target teams
    !$omp target teams num_teams(5) reduction(+: total)
    total = total + 1
    !$omp end target teams
    call check(total == 7 * n + 5, 'reductions of teams alone')
  end subroutine

  subroutine atomics()
    complex :: s
    complex(8) :: z, old(n)
    real(8) :: most
    integer :: i, next, tickets(n), ticket, guarded
    s = 0; z = 0; most = 0; next = 0; tickets = 0; guarded = 0
    !$omp target teams distribute parallel do num_teams(2) private(ticket) &
    !$omp& map(s, z, most, next, tickets, guarded) map(from: old)
    do i = 1, n
      !$omp atomic
      s = s + (1, 2)
      !$omp atomic capture
      old(i) = z
      z = z + (1d0, 2d0)
      !$omp end atomic
      !$omp atomic
      most = max(most, dble(i))
      !$omp atomic capture
      next = next + 1
      ticket = next
      !$omp end atomic
      tickets(ticket) = tickets(ticket) + 1
      !$omp critical
      guarded = guarded + i
      !$omp end critical
    end do
    call check(s == cmplx(n, 2 * n) .and. z == s .and. all(2 * old%re == old%im), 'complex atomics')
    call check(most == n .and. all(tickets == 1), 'atomics')
    call check(guarded == n * (n + 1) / 2, 'critical')
  end subroutine
end program
