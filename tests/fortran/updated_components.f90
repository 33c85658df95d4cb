! `target update` of a derived type moves its allocatable components, or what its mapper names.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -J%t.modules -I%S/Inputs %s -o %t && %run %t
include 'verdict.inc'

module shapes
  implicit none
  type part
    integer, allocatable :: values(:)
  end type
  type grid
    integer :: n
    integer, allocatable :: cells(:, :), scalar, unused(:)
    integer, pointer :: other(:) => null()
    type(part) :: edge
    type(part), allocatable :: parts(:)
  end type
  type, extends(part) :: weighted
    integer, allocatable :: weights(:)
  end type
  type view
    integer, pointer :: seen(:)
  end type
  type scene
    integer :: n
    type(view) :: front
    type(view), allocatable :: sides(:)
  end type
  !$omp declare mapper(view :: it) map(it, it%seen)
end module

program updated_components
  use shapes
  use verdict
  implicit none
  call whole()
  call sections()
  call polymorphic()
  call declared()
  call declared_for_components()
  call conclude()
contains
  subroutine whole()
    type(grid) :: g
    integer :: total
    allocate(g%cells(0:2, 2), g%scalar, g%other(2), g%edge%values(3), g%parts(2))
    g%parts(2)%values = [0, 0]
    g%other = 1
    !$omp target enter data map(to: g)
    !$omp target enter data map(to: g%other)
    g%n = 10
    g%cells = 100
    g%scalar = 1000
    g%edge%values = 10000
    g%parts(2)%values = 100000
    g%other = 2
    !$omp target update to(g)
    !$omp target map(alloc: g) map(from: total)
    total = g%other(2) + g%n + g%cells(2, 2) + g%scalar + g%edge%values(3) + g%parts(2)%values(2)
    g%cells = 3
    g%edge%values = 4
    g%parts(2)%values = 5
    !$omp end target
    call check(total == 111111, 'to, and not what a pointer leads to')
    !$omp target update from(g%edge, g%cells(:, 1))
    call check(all(g%edge%values == 4) .and. all(g%cells(0, :) == [3, 100]), 'components')
    call check(all(g%parts(2)%values == 100000), 'no other component')
    !$omp target update from(g) nowait
    !$omp taskwait
    call check(all(g%cells == 3) .and. all(g%parts(2)%values == 5) .and. all(g%other == 2), 'from')
    !$omp target exit data map(delete: g%other)
    !$omp target exit data map(delete: g)
  end subroutine

  subroutine sections()
    type(part), allocatable :: parts(:)
    integer :: i
    allocate(parts(5))
    do i = 1, 5
      parts(i)%values = [0, 0]
    end do
    !$omp target data map(to: parts)
    !$omp target map(alloc: parts)
    do i = 1, 5
      parts(i)%values(2) = i
    end do
    !$omp end target
    !$omp target update from(parts(1:3:2), parts(5))
    call check(all([(parts(i)%values(2), i = 1, 5)] == [1, 0, 3, 0, 5]), 'some elements')
    !$omp target update from(parts)
    call check(all([(parts(i)%values(2), i = 1, 5)] == [1, 2, 3, 4, 5]), 'all elements')
    !$omp end target data
  end subroutine

  subroutine polymorphic()
    class(part), allocatable :: it
    allocate(it, source=weighted([1], [2]))
    select type (it)
    type is (weighted)
      call change(it)
    end select
    !$omp target update from(it)
    select type (it)
    type is (weighted)
      call check(it%values(1) == 3 .and. it%weights(1) == 4, 'an extension')
      !$omp target exit data map(delete: it)
    end select
  end subroutine

  subroutine change(it)
    type(weighted) :: it
    !$omp target enter data map(to: it)
    !$omp target map(alloc: it)
    it%values(1) = 3
    it%weights(1) = 4
    !$omp end target
  end subroutine

  subroutine declared()
    type(view) :: v
    allocate(v%seen(2), source=1)
    !$omp target data map(to: v)
    v%seen = 2
    !$omp target update to(v)
    !$omp target map(alloc: v)
    v%seen(1) = v%seen(2) + 1
    !$omp end target
    !$omp target update from(v)
    !$omp end target data
    call check(all(v%seen == [3, 2]), 'a declared mapper')
  end subroutine

  subroutine declared_for_components()
    type(scene) :: s
    allocate(s%sides(2))
    allocate(s%front%seen(1), s%sides(2)%seen(1), source=1)
    nullify(s%sides(1)%seen)
    !$omp target data map(to: s%front, s%sides)
    !$omp target map(alloc: s%front, s%sides)
    s%front%seen(1) = 2
    s%sides(2)%seen(1) = 3
    !$omp end target
    !$omp target update from(s%front)
    call fetch(s%sides)
    !$omp end target data
    call check(s%front%seen(1) == 2 .and. s%sides(2)%seen(1) == 3, 'the mapper of components')
  end subroutine

  subroutine fetch(views)
    type(view) :: views(:)
    !$omp target update from(views)
  end subroutine
end program
