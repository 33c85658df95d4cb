! Assignment, allocation, pointers and polymorphism in a kernel, against the host's values.
! REQUIRES: grid
! UNSUPPORTED: no-libm
! RUN: %fc -O0 %s -o %t.0 && %run %t.0
! RUN: %fc -O2 %s -o %t && %run %t
#include "../Inputs/against_host.inc"

module types
  use records
  implicit none
  type cell
    integer :: id = 7
    real, allocatable :: values(:)
    character(:), allocatable :: name
  end type

  type mesh
    type(cell) :: corners(2)
    type(cell), allocatable :: cells(:)
    integer, pointer :: shared => null()
  end type

  type node
    integer :: value = 0
    type(node), allocatable :: next
  end type

  type figure
    integer :: sides = 0
  contains
    procedure :: area => figure_area
    procedure :: on_host_only
  end type

  type, extends(figure) :: square
    real, allocatable :: edge
  contains
    procedure :: area => square_area
  end type

  type counted
    integer :: copies = 0
  contains
    procedure :: copy_counted
    generic :: assignment(=) => copy_counted
  end type

  type handle
    integer :: id = 1
  contains
    final :: close_one, close_all
  end type

  type, extends(handle) :: owner
    type(counted) :: tally
    type(handle) :: spares(2)
  end type
contains
  real function figure_area(self)
    class(figure), intent(in) :: self
    !$omp declare target
    figure_area = -self%sides
  end function

  real function square_area(self)
    class(square), intent(in) :: self
    !$omp declare target
    square_area = self%edge**2
  end function

  subroutine on_host_only(self)
    class(figure), intent(in) :: self
    open (self%sides)
  end subroutine

  elemental subroutine copy_counted(to, from)
    class(counted), intent(inout) :: to
    type(counted), intent(in) :: from
    !$omp declare target
    to%copies = from%copies + 1
  end subroutine

  subroutine close_one(self)
    type(handle) :: self
    !$omp declare target
    T(self%id)
  end subroutine

  subroutine close_all(self)
    type(handle) :: self(:)
    !$omp declare target
    T(-self%id)
  end subroutine
end module

subroutine compute(one)
  use types
  implicit none
  integer, intent(in) :: one
  !$omp declare target
  call arrays(8 * one)
  call allocations()
  call pointers()
  call components()
  call lists()
  call classes()
  call bound_procedures()
contains
  subroutine arrays(n)
    integer, intent(in) :: n
    integer :: a(n), grid(3, n / 2), large(2000 * n), i
    a = [(i, i = 1, n)]
    grid = 7
    grid(2, :) = a(7:1:-2)
    a(2:) = a(:n - 1)
    a = a(n:1:-1)
    large = [(i, i = 1, size(large))]
    T([a, grid, large(::4000), [(a(:i), i = 1, 3)], (i, i = 1, n - 8)])
    call double(grid(3, :), n / 2)
    where (a > 3) a = cshift(a, 1)
    forall (i = 1:3, a(i) > 0) grid(i, :i) = grid(4 - i, :i) + i
    a(a(:2)) = a(5:6)
    T([a, grid])
  end subroutine

  subroutine double(contiguous, n)
    integer :: n, contiguous(n)
    contiguous = 2 * contiguous
  end subroutine

  subroutine allocations()
    integer, allocatable :: a(:), b(:), c(:, :)
    character(40) :: message
    integer :: status
    allocate (a(-2:one), source=5)
    allocate (b, mold=a)
    b = [1, 2, 3, 4]
    a = [a, b]
    T([a, lbound(a), lbound(b)])
    call move_alloc(b, a)
    T([a, lbound(a)]); T([allocated(a), allocated(b)])
    message = ''
    allocate (a(2), stat=status, errmsg=message)
    T(status); T(message /= '')
    deallocate (b, stat=status)
    T(status)
    allocate (c(2_8**30 * one, 2_8**28), stat=status)
    T(status)
    c = spread(a, 1, 2)
    T(c)
  end subroutine

  subroutine pointers()
    integer, target :: a(8)
    integer, pointer :: p(:), grid(:, :)
    class(*), pointer :: anything(:)
    a = [1, 2, 3, 4, 5, 6, 7, 8] * one
    p => a
    T([associated(p), associated(p, a), associated(p, a(::2))])
    grid(0:1, 1:2) => a(::2)
    T([grid, lbound(grid)])
    anything(3:) => a(2:3)
    T(lbound(anything))
    allocate (p(3), source=a(2:4))
    T(p)
    deallocate (p)
    p => null()
    T(associated(p))
  end subroutine

  subroutine show(cells)
    type(cell), intent(in) :: cells(:)
    integer :: i
    do i = 1, size(cells)
      T(cells(i)%id); T([allocated(cells(i)%values), allocated(cells(i)%name)])
      if (allocated(cells(i)%values)) T(cells(i)%values)
      if (allocated(cells(i)%name)) T(cells(i)%name)
    end do
  end subroutine

  subroutine components()
    type(mesh) :: a, b
    integer, target :: number
    number = 3
    a%shared => number
    a%corners(2) = cell(one, [1., 2.], 'ab')
    a%cells = [a%corners, cell(2, [3.], 'c')]
    b = a
    a%cells(2)%values = 0
    a%corners(2)%name = 'longer'
    call show(b%cells); call show(b%corners); T(b%shared)
    b%cells = b%cells(3:1:-1)
    b%corners = a%cells(3)
    call show(b%cells); call show(b%corners)
    call show(cshift(a%cells, one)); call show(pack(a%cells, a%cells%id < 7))
    b = mesh(a%corners)
    T(allocated(b%cells)); call show(b%corners)
  end subroutine

  subroutine lists()
    type(node) :: list, copy
    list%value = one
    allocate (list%next)
    allocate (list%next%next)
    list%next%next%value = 3
    copy = list
    list%next%next%value = 4
    T([copy%value, copy%next%value, copy%next%next%value])
    deallocate (copy%next)
    T(list%next%next%value)
  end subroutine

  subroutine classes()
    class(figure), allocatable :: a, b
    class(*), allocatable :: anything
    allocate (a, source=square(4, 1.5 * one))
    b = figure(3)
    T([a%area(), b%area()]); T([same_type_as(a, b), extends_type_of(a, b), extends_type_of(b, a)])
    b = a
    deallocate (a)
    allocate (a)
    T([a%area(), b%area()]); T(storage_size(b))
    select type (b)
    type is (figure); T(1)
    class is (square); T(b%edge)
    end select
    anything = 2.5 * one
    select type (anything)
    type is (integer); T(anything)
    type is (real); T(anything)
    end select
  end subroutine

  subroutine bound_procedures()
    type(owner) :: a, b
    type(handle), allocatable :: handles(:)
    a%id = 5 * one
    a%spares%id = [2, 3]
    b = a
    T(b%tally%copies)
    allocate (handles(2))
    deallocate (handles)
  end subroutine
end subroutine
