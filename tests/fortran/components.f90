! What comes with a derived type: its allocatable components, and the descriptors of its pointers.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -fdo-concurrent-to-openmp=device -J%t.modules -I%S/Inputs %s -o %t && %run %t
include 'verdict.inc'

module layers
  implicit none
  type layer
    integer, pointer :: above(:) => null()
    integer, allocatable :: values(:, :)
  end type
  type column
    integer, pointer :: first(:) => null()
    integer :: fixed(0:2)
    type(layer) :: top, middle(2)
    type(layer), allocatable :: rest(:)
    integer, allocatable :: scalar, unused(:)
    integer, pointer :: last(:) => null()
  end type
  type vector
    integer(1) :: tag
    integer :: x, y
  end type
  type particle
    type(vector) :: place, speeds(2)
    integer :: mass
  end type
end module

program components
  use layers
  use verdict
  implicit none
  type(particle) :: many(6)
  call entered_and_left()
  call pointers()
  call nested_in_loops(many(::2), 3)
  call conclude()
contains
  subroutine entered_and_left()
    type(column) :: c
    allocate(c%rest(2))
    allocate(c%top%values(2, 0:1), c%middle(2)%values(1, 3), c%rest(2)%values(2, 2), c%scalar, source=1)
    c%fixed = 1
    !$omp target enter data map(to: c)
    c%top%values = 0
    c%middle(2)%values = 0
    c%rest(2)%values = 0
    c%scalar = 0
    call double_on_device(c)
    call check(c%scalar == 0 .and. all(c%rest(2)%values == 0), 'the host keeps its own')
    !$omp target exit data map(from: c)
    call check(all(c%fixed == 2) .and. c%scalar == 2 .and. all(c%top%values == 2), 'components')
    call check(all(c%middle(2)%values == 2) .and. all(c%rest(2)%values == 2), 'those of arrays')
  end subroutine

  subroutine double_on_device(c)
    type(column) :: c
    !$omp target map(alloc: c)
    c%fixed = 2 * c%fixed
    c%scalar = 2 * c%scalar
    c%top%values(:, :) = 2 * c%top%values
    c%middle(2)%values(:, :) = 2 * c%middle(2)%values
    c%rest(2)%values(:, :) = 2 * c%rest(2)%values
    !$omp end target
  end subroutine

  subroutine pointers()
    type(column) :: c
    integer :: sizes(3)
    logical :: is_null
    allocate(c%first(3), c%top%above(4), c%last(5))
    !$omp target map(c) map(from: sizes, is_null)
    sizes = [size(c%first), size(c%top%above), size(c%last)]
    is_null = .not. associated(c%middle(1)%above)
    !$omp end target
    call check(all(sizes == [3, 4, 5]) .and. is_null, 'pointers')
  end subroutine

  subroutine nested_in_loops(assumed, n)
    integer :: n, i
    type(particle) :: assumed(:), explicit(n), one
    type(particle), allocatable :: allocated(:)
    one = particle(vector(1, 2, 3), vector(4, 5, 6), 7)
    allocate(allocated(0:n), source=one)
    do concurrent (i = 1:n)
      explicit(i) = one
      explicit(i)%speeds(2)%y = i
      allocated(i)%place%x = one%mass * i
      assumed(i)%place = vector(0, i, -i)
    end do
    call check(all(explicit%speeds(2)%y == [1, 2, 3]) .and. all(explicit%mass == 7), 'explicit shape')
    call check(all(allocated%place%x == [2, 7, 14, 21]), 'allocatable')
    call check(all(assumed%place%y == [-1, -2, -3]), 'assumed shape')
  end subroutine
end program
