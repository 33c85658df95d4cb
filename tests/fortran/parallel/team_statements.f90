! Plain statements in `teams`, beside its only loop construct. flang alone crashes on each of these.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O2 -J%t.modules -I%S/../Inputs %s -o %t && %run %t
include 'verdict.inc'

program team_statements
  use verdict
  implicit none
  integer :: a(100), i, n, half, ends(0:2), total
  n = 100

  a = 0
  !$omp target teams num_teams(3) private(half)
  half = n / 2
  !$omp distribute parallel do
  do i = 1, half
    a(i) = a(i) + half
  end do
  !$omp end target teams
  call check(all(a(:50) == 50) .and. all(a(51:) == 0), 'a statement before the loop')

  ends = 0
  total = 0
  !$omp target teams num_teams(3) reduction(+: total)
  !$omp distribute
  do i = 1, n
    total = total + i
  end do
  ends(omp_get_team_num()) = ends(omp_get_team_num()) + 1
  !$omp end target teams
  call check(total == 5050 .and. ends(0) == 1 .and. all(ends <= 1), 'a statement after the loop')

  !$omp target teams private(half)
  half = n / 2
  !$omp loop
  do i = 1, n
    a(i) = i - half
  end do
  !$omp end target teams
  call check(all(a == [(i - 50, i = 1, n)]), 'a statement before `loop`')
  call conclude()
end program
