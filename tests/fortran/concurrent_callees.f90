! What a DO CONCURRENT uses without naming it, or without knowing its size.
! RUN: rm -rf %t && split-file %s %t && cd %t
! RUN: %fc -O2 -fdo-concurrent-to-openmp=device -I%S/Inputs outer.f90 -o outer 2>&1 | not grep warning
! RUN: %run %t/outer
! RUN: %if !own-runner %{ not --crash %run ./outer unmapped 2>&1 | FileCheck outer.f90 --check-prefix=UNMAPPED %}
! RUN: not %fc -fdo-concurrent-to-openmp=device -c library.f90 2>&1 | FileCheck library.f90
! RUN: not %fc -fdo-concurrent-to-openmp=device -c passed.f90 2>&1 | FileCheck passed.f90
#--- outer.f90
include 'verdict.inc'

module physics
  implicit none
  integer :: gravity = 0, column(3)
  integer, allocatable :: table(:)
  integer, private :: hidden(0:1) = 0
contains
  subroutine hide(value)
    integer :: value
    hidden = value
  end subroutine

  pure recursive integer function weight(i) result(total)
    integer, intent(in) :: i
    total = gravity * i + table(i) + hidden(0)
    if (i > 100) total = weight(i - 100)
  end function

  pure subroutine weigh(i, total)
    integer, intent(in) :: i
    integer, intent(out) :: total
    integer :: first, second
    common /pair/ first, second
    total = twice() + second
  contains
    pure integer function twice()
      twice = 2 * weight(i)
    end function
  end subroutine

  pure integer function column_sum()
    integer :: k
    column_sum = 0
    do concurrent (k = 1:3) reduce(+: column_sum)
      column_sum = column_sum + column(k)
    end do
  end function
end module

program outer
  use physics
  use verdict
  implicit none
  integer, parameter :: n = 200
  integer :: a(n), i, one, other
  common /pair/ one, other

  if (command_argument_count() > 0) call assumed_size(a)
  table = [(i, i = 1, n)]
  call hide(5)
  do gravity = 1, 2
    other = 10 * gravity
    do concurrent (i = 1:n)
      call weigh(i, a(i))
    end do
    call check(all(a == [(2 * (gravity + 1) * (mod(i, 100) + 1) + 10 + other, i = 0, n - 1)]), 'a module')
  end do
  do concurrent (i = 1:n)
    column = i
    a(i) = column_sum()
  end do
  column = 1
  call check(all(a == [(column_sum() * i, i = 1, n)]), 'what the iteration has set')
  call hosts(3, table(1:n:2))
  !$omp target data map(from: a)
  call assumed_size(a)
  !$omp end target data
  call check(all(a == [(i, i = 1, n)]), 'an assumed size')
  call conclude()
contains
  subroutine assumed_size(b)
    integer :: b(0:1, *), j
    ! UNMAPPED: the DO CONCURRENT at {{.*}}outer.f90:[[@LINE+1]] cannot map 'b', whose size is assumed
    do concurrent (j = 1:n / 2, i = 0:1)
      b(i, j) = 2 * j + i - 1
    end do
  end subroutine

  subroutine hosts(m, odd)
    integer :: m, odd(:)
    interface
      subroutine host(m, odd, a)
        integer :: m, odd(0:), a(50)
      end subroutine
    end interface
    call host(m, odd, a)
    call check(all(a(:50) == [(2 * (m + 7 + 2 * i + 1), i = 1, 50)]), 'a host')
  end subroutine
end program

subroutine host(m, odd, a)
  integer :: m, odd(0:), a(50), automatic(m), i
  automatic = 7
  do concurrent (i = 1:50)
    a(i) = term(i)
  end do
  call sibling()
contains
  subroutine sibling()
    do concurrent (i = 1:50)
      a(i) = a(i) + term(i)
    end do
  end subroutine

  pure integer function term(i)
    integer, intent(in) :: i
    term = m + automatic(m) + odd(i)
  end function
end subroutine
#--- library.f90
module library
  real :: gravity
contains
  ! CHECK: error: {{.*}}library.f90:[[@LINE+1]]: {{.*}} uses 'gravity', {{.*}} `!$omp declare target(gravity)`
  pure real function weight()
    !$omp declare target
    weight = gravity
  end function
end module
#--- passed.f90
module passed
  real :: gravity, a(9)
contains
  pure real function weight()
    weight = gravity
  end function

  pure real function apply(f)
    procedure(weight) :: f
    apply = f()
  end function

  subroutine fill()
    do concurrent (i = 1:9)
      ! CHECK: error: {{.*}}passed.f90:[[@LINE+1]]: {{.*}} uses 'gravity'
      a(i) = apply(weight)
    end do
  end subroutine
end module
