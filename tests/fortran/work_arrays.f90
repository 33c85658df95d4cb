! A DO CONCURRENT whose iterations may share a large work array runs on one thread, and no other does.
! RUN: rm -rf %t && split-file %s %t && cd %t
! RUN: %fc -O1 -fdo-concurrent-to-openmp=device -c helpers.f90
! RUN: %fc -O1 -fdo-concurrent-to-openmp=device -I%S/Inputs serial.f90 helpers.o -o serial 2>&1 | \
! RUN:   FileCheck serial.f90 --implicit-check-not=warning
! RUN: %run %t/serial
! RUN: %if cpu %{ %fc -fdo-concurrent-to-openmp=device -c parallel.f90 2>&1 | count 0 %}
#--- helpers.f90
module helpers
  integer :: table(1000)
  !$omp declare target(table)
contains
  pure subroutine fill(value, spare)
    !$omp declare target
    integer, intent(in) :: value
    integer, intent(inout) :: spare(:)
    spare(1:8) = value
  end subroutine

  pure subroutine look_up(values, place, found)
    !$omp declare target
    integer, intent(in) :: values(:), place
    integer, intent(out) :: found
    found = values(place)
  end subroutine

  pure integer function from_table(place)
    !$omp declare target
    integer, intent(in) :: place
    from_table = table(place)
  end function
end module
#--- serial.f90
include 'verdict.inc'

program serial
  use helpers
  use verdict
  implicit none
  integer, parameter :: n = 3000
  integer :: first(n), sums(n), i

  first = [(mod(i, 5) + 1, i = 1, n)]
  call computed_subscripts(8)
  call overlapping_subscripts()
  call other_names()
  call temporaries()
  call clauses(0)
  call conclude()
contains
  subroutine expect(factor, what)
    integer :: factor
    character(*) :: what
    call check(all(sums == [(factor * i, i = 1, n)]), what)
    sums = 0
  end subroutine

  subroutine computed_subscripts(m)
    integer :: m, k, automatic(0:m), large(1000)
    integer, allocatable :: grown(:)
    allocate (grown(m))
    ! CHECK: ferry: warning: {{.*}}serial.f90:[[@LINE+1]]: one thread runs this DO CONCURRENT, {{.*}} 'automatic'. If they do not, add `shared(automatic)`
    do concurrent (i = 1:n)
      automatic(mod(i, 2)) = i
      sums(i) = sum(automatic(mod(i, 2):mod(i, 2)))
    end do
    call expect(1, 'a remainder')
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} 'grown'
    do concurrent (i = 1:n)
      do k = first(i), first(i) + 2
        grown(k) = i
      end do
      sums(i) = sum(grown(first(i):first(i) + 2))
    end do
    call expect(3, 'bounds from an array')
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} 'large'
    do concurrent (i = 1:n)
      call fill(i, large)
      sums(i) = sum(large(1:8))
    end do
    call expect(8, 'a procedure of another file')
  end subroutine

  subroutine temporaries()
    integer, allocatable :: single
    allocate (single)
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} read 'single', which Ferry cannot copy for each thread. Declare it in a BLOCK
    do concurrent (i = 1:n)
      single = i
      sums(i) = 2 * single
    end do
    call expect(2, 'an allocatable scalar')
  end subroutine

  subroutine overlapping_subscripts()
    integer :: j, k, work(4 * n), grid(2, n)
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} 'work'
    do concurrent (i = 1:n)
      work(i) = i
      work(i + 1) = i
      sums(i) = sum(work(i:i + 1))
    end do
    call expect(2, 'neighbours')
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} 'work'
    do concurrent (i = 1:n)
      do k = 0, 3
        work(3 * i + k) = i
      end do
      sums(i) = sum(work(3 * i:3 * i + 3))
    end do
    call expect(4, 'runs that are one too long')
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} 'work'
    do concurrent (j = 1:2, i = n:1:-1, i /= 5)
      work(i + j) = i
      grid(j, i) = sum(work(i + j:i + j))
    end do
    grid(:, 5) = 5
    sums = sum(grid, 1)
    call expect(2, 'two indices')
  end subroutine

  subroutine other_names()
    integer, target :: work(8)
    integer, pointer :: alias(:)
    alias => work
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} 'work'
    do concurrent (i = 1:n)
      work(first(i)) = i
      sums(i) = alias(first(i))
    end do
    call expect(1, 'a pointer')
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} 'table'
    do concurrent (i = 1:n)
      table(first(i)) = i
      sums(i) = from_table(first(i))
    end do
    call expect(1, 'a module variable')
  end subroutine

  subroutine clauses(none)
    integer :: none, work(1000), total, start, own, place
    total = 0
    start = 2
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} 'work'
    do concurrent (i = 1:n) local(own) local_init(start) reduce(+: total)
      own = start * i
      start = 0
      work(first(i)) = own
      sums(i) = work(first(i))
      total = total + 1
      if (i == 77) place = i
    end do
    call expect(2, 'local variables')
    ! CHECK: warning: {{.*}}:[[@LINE+1]]: {{.*}} 'work'
    do concurrent (i = 1:none) reduce(+: total)
      work(1) = i
      total = total + work(1)
    end do
    call check(total == n .and. place == 77, 'a reduction, and an empty loop')
  end subroutine
end program
#--- parallel.f90
subroutine ordinary(a, b, c, p, q, place, first, n, m)
  use helpers
  implicit none
  type mesh
    integer :: nx
    real, allocatable :: u(:), v(:)
  end type
  integer :: n, m, place(n), first(n + 1), i, j, k, l, at
  real :: a(n * m * m), b(0:n, m), c(:, :, :)
  real, pointer :: p(:), q(:)
  type(mesh) :: g

  ! Nothing is read after it is set, or each element is read first.
  do concurrent (i = 1:n)
    a(place(i)) = a(place(i)) + b(i, 1)
    b(place(i), 2) = a(place(i))
  end do
  do concurrent (i = 1:n)
    do k = first(i), first(i + 1) - 1
      a(k) = 2 * a(k)
      b(k, 1) = a(k)
    end do
  end do
  do concurrent (i = 1:n)
    call look_up(first, place(i), at)
    b(at, :) = b(at, :) + 1
  end do

  ! The subscripts tell the iterations apart.
  do concurrent (j = 1:m, i = 1:n)
    at = i + (j - 1) * n
    a(at) = 0
    do k = 1, m
      a(at) = a(at) + b(i, k)
    end do
  end do
  do concurrent (k = 2:m - 1, j = 1:m, i = 2:n - 1)
    a(i + n * (j - 1 + m * (k - 1))) = i
    c(i, j, k) = a(i + n * (j - 1 + m * (k - 1)))
  end do
  do concurrent (j = 1:m)
    do i = 1, n
      a(i + (j - 1) * n) = b(i - 1, j)
      b(i, j) = a(i + (j - 1) * n)
    end do
    c(:, j, 1) = b(:, j)
    call fill(j, first(8 * j - 7:8 * j))
  end do
  do concurrent (i = n:1:-2)
    a(i) = 1
    a(i + 1) = a(i)
    p(n - i) = a(i + 1)
    q(i) = p(n - i)
  end do
  do concurrent (i = 1:n:m)
    a(i:i + m - 1) = 0
    b(i, 1) = a(i)
  end do
  do concurrent (j = 1:m, i = 1:g%nx)
    g%v(place(i)) = 1
    g%u(i + g%nx * j) = j
    b(i, j) = g%u(i + g%nx * j)
  end do

  ! The program says so, or the work space is the iteration's own.
  do concurrent (i = 1:n) shared(a)
    a(place(i)) = 1
    b(i, 1) = a(place(i))
  end do
  do concurrent (i = 1:n)
    block
      real :: work(1000)
      work(place(i)) = 1
      b(i, 1) = work(place(i))
    end block
  end do
end subroutine
