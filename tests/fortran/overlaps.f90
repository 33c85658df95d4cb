! A DO CONCURRENT that sets the same elements under two names. Only then does one thread run it.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -fdo-concurrent-to-openmp=device -J%t.modules -I%S/Inputs %s -o %t
! RUN: %run %t 2> %t.warnings
! RUN: %if !own-runner %{ FileCheck %s --implicit-check-not=warning < %t.warnings %}
include 'verdict.inc'

program overlaps
  use verdict
  implicit none
  type pair
    integer, pointer :: p(:), q(:)
  end type
  integer, parameter :: n = 3000
  integer, target :: store(2 * n), rows(2, n), scalar
  integer, pointer :: p(:), q(:), single
  type(pair) :: both
  integer :: sums(n), i

  call pointers(store(:n), store(n + 1:))
  call pointers(rows(1, :), rows(2, :))
  ! CHECK: the arrays so far were apart
  write (0, *) 'the arrays so far were apart'
  flush (0)
  ! CHECK: warning: {{.*}}overlaps.f90:{{[0-9]+}}: one thread runs this DO CONCURRENT, because it sets 'p' and 'q', which overlap
  call pointers(store(:n), store(2:n + 1))
  ! CHECK: warning: {{.*}} sets 'first' and 'second'
  call arguments(store(2:n + 1), store(:n))

  p => store(2:)
  ! CHECK: warning: {{.*}}overlaps.f90:[[@LINE+1]]: {{.*}} sets 'p' and 'store'
  do concurrent (i = 1:n)
    p(i) = -i
    store(i) = 2 * i
    sums(i) = sum(p(i:i)) + sum(store(i:i))
  end do
  call expect('a target')

  both = pair(store(:n), store(2:n + 1))
  !$omp target data map(store) map(to: both, both%p, both%q)
  ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} sets 'both%q' and 'both%p'
  do concurrent (i = 1:n)
    both%p(i) = -i
    both%q(i) = 2 * i
    sums(i) = sum(both%p(i:i)) + sum(both%q(i:i))
  end do
  !$omp end target data
  call expect('components')

  single => scalar
  do concurrent (i = 1:n)
    scalar = i
    sums(i) = single
  end do
  call expect('a scalar')
  call conclude()
contains
  subroutine expect(what)
    character(*) :: what
    call check(all(sums == [(i, i = 1, n)]), what)
    sums = 0
  end subroutine

  subroutine pointers(first, second)
    integer, target :: first(:), second(:)
    p => first
    q => second
    do concurrent (i = 1:n)
      p(i) = -i
      q(i) = 2 * i
      sums(i) = sum(p(i:i)) + sum(q(i:i))
    end do
    call expect('pointers')
  end subroutine

  subroutine arguments(first, second)
    integer, target :: first(:), second(0:)
    do concurrent (i = 1:n)
      first(i) = -i
      second(i - 1) = 2 * i
      sums(i) = sum(first(i:i)) + sum(second(i - 1:i - 1))
    end do
    call expect('arguments')
  end subroutine
end program
