! Array sections in map and update clauses, and arrays that are not contiguous.
! RUN: %fc -O2 %s -o %t && %run %t
! RUN: not --crash %t gaps 2>&1 | FileCheck %s
! RUN: not --crash %t extended elements 2>&1 | FileCheck %s --check-prefix=EXTENDED
program sections
  use omp_lib
  implicit none
  type grid
    integer :: before
    integer, allocatable :: cells(:, :)
    integer :: fixed(4, 4)
  end type
  integer :: numbers(4, 5, 6), i
  numbers = reshape([(i, i = 1, size(numbers))], shape(numbers))
  if (command_argument_count() == 1) call map_with_gaps()
  if (command_argument_count() == 2) call map_extended_elements()
  call planes()
  call faces(4, 5)
  call steps(2)
  call components()
  call strided_arguments()
  call characters(3)
  call extended_types()
  call linked_type()
contains
  subroutine negate_on_device(a, n)
    integer :: n, a(n)
    logical :: on_host
    !$omp target map(present, alloc: a) map(from: on_host)
    on_host = omp_is_initial_device()
    do i = 1, n
      a(i) = -a(i)
    end do
    !$omp end target
    if (on_host) stop 1
  end subroutine

  subroutine planes()
    integer, allocatable :: a(:, :, :)
    integer :: wanted(4, 5, 6)
    allocate(a(0:3, -1:3, 2:7), source=numbers)
    wanted = numbers
    !$omp target data map(a(:, :, 4:5))
    call negate_on_device(a(:, :, 4:5), 40)
    !$omp end target data
    wanted(:, :, 3:4) = -wanted(:, :, 3:4)
    !$omp target map(a(1:2, 2, 7))
    a(1, 2, 7) = 0
    a(2, 2, 7) = 0
    !$omp end target
    wanted(2:3, 4, 6) = 0
    if (any(a /= wanted)) stop 2
  end subroutine

  subroutine faces(m, n)
    integer :: m, n, a(m, 0:n - 1, 6), wanted(4, 5, 6)
    a = numbers
    wanted = numbers
    !$omp target enter data map(to: a)
    call negate_on_device(a, size(a))
    !$omp target update from(a(2, :, :), a(3:4, 1:2, 5))
    !$omp target update from(a(1, 0, 2:3)) nowait
    !$omp target update from(a(1, :, :)) if(m < 0)
    !$omp taskwait
    wanted(2, :, :) = -numbers(2, :, :)
    wanted(3:4, 2:3, 5) = -numbers(3:4, 2:3, 5)
    wanted(1, 1, 2:3) = -numbers(1, 1, 2:3)
    if (any(a /= wanted)) stop 3
    a = 0
    !$omp target update to(a(:, 3, :))
    !$omp target exit data map(from: a)
    wanted = -numbers
    wanted(:, 4, :) = 0
    if (any(a /= wanted)) stop 4
  end subroutine

  subroutine steps(step)
    integer :: step, fixed(10), wanted(4, 5, 6)
    integer, allocatable :: a(:, :, :)
    a = numbers
    wanted = numbers
    fixed = 1
    !$omp target data map(to: a, fixed)
    call negate_on_device(a, size(a))
    call negate_on_device(fixed, 10)
    !$OMP TARGET UPDATE FROM(fixed(2:9:3), A(::step, min(3, 4), &
    !$omp& 2:6:step + 1)) if(step > 0)
    !$omp target update from(present: a(2, 5:1:-4, 1))
    !$omp end target data
    wanted(::2, 3, 2:6:3) = -wanted(::2, 3, 2:6:3)
    wanted(2, 5:1:-4, 1) = -wanted(2, 5:1:-4, 1)
    if (any(a /= wanted) .or. any(fixed /= [1, -1, 1, 1, -1, 1, 1, -1, 1, 1])) stop 9
  end subroutine

  subroutine components()
    type(grid) :: g
    integer :: wanted(4, 4)
    g%cells = numbers(:, :4, 1)
    g%fixed = g%cells
    wanted = g%cells
    wanted(2:3, 2:3) = -wanted(2:3, 2:3)
    !$omp target enter data map(to: g%cells, g%fixed)
    call negate_on_device(g%cells, 16)
    call negate_on_device(g%fixed, 16)
    !$omp target update from(g%cells(2:3, 2:3), g%fixed(2:3, 2:3))
    !$omp target exit data map(delete: g%cells, g%fixed)
    if (any(g%cells /= wanted) .or. any(g%fixed /= wanted)) stop 5
  end subroutine

  subroutine double(x)
    integer :: x(:, :), j
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, size(x, 2)
      do i = 1, size(x, 1)
        x(i, j) = 2 * x(i, j)
      end do
    end do
  end subroutine

  subroutine fetch(x, maybe)
    integer :: x(:, :)
    integer, optional :: maybe(:)
    !$omp target update from(x, maybe)
    !$omp target map(present, alloc: x)
    !$omp end target
  end subroutine

  subroutine strided_arguments()
    integer, target :: a(4, 5, 6)
    integer :: wanted(4, 5, 6)
    integer, pointer :: p(:)
    a = numbers
    wanted = numbers
    call double(a(4:1:-2, 2, 2:5))
    wanted(4:1:-2, 2, 2:5) = 2 * wanted(4:1:-2, 2, 2:5)
    if (any(a /= wanted)) stop 6
    !$omp target enter data map(to: a)
    call negate_on_device(a, size(a))
    call fetch(a(1, 5:1:-2, ::3))
    p => a(3, 3, 2:6:2)
    !$omp target update from(p)
    !$omp target exit data map(delete: a)
    wanted(1, 5:1:-2, ::3) = -wanted(1, 5:1:-2, ::3)
    wanted(3, 3, 2:6:2) = -wanted(3, 3, 2:6:2)
    if (any(a /= wanted) .or. p(1) /= wanted(3, 3, 2)) stop 7
  end subroutine

  subroutine characters(length)
    integer :: length
    character(:), allocatable :: words(:)
    allocate(character(length) :: words(4))
    words = ['one', 'two', 'six', 'ten']
    !$omp target enter data map(to: words)
    words(:) = '---'
    !$omp target update from(words(2:3))
    !$omp target exit data map(delete: words)
    if (any(words /= ['---', 'two', 'six', '---'])) stop 8
  end subroutine

  subroutine extended_types()
    type base
      integer :: key = 1
    end type
    type, extends(base) :: larger
      integer :: more(5) = 2
    end type
    class(base), allocatable :: many(:), one
    allocate(larger :: many(3), one)
    !$omp target data map(to: one)
    !$omp target map(many)
    many(3)%key = 7
    !$omp end target
    select type (one)
    type is (larger)
      call negate_on_device(one%more, 5)
    end select
    !$omp target update from(one)
    !$omp end target data
    if (any(many%key /= [1, 1, 7]) .or. any(transfer(one, [0]) /= [1, -2, -2, -2, -2, -2])) stop 10
  end subroutine

  subroutine linked_type()
    type node
      integer, allocatable :: values(:)
      type(node), pointer :: next => null()
    end type
    type(node), allocatable :: nodes(:)
    allocate(nodes(1))
    nodes(1)%values = [1, 2]
    !$omp target map(nodes)
    nodes(1)%values(2) = 5
    !$omp end target
    if (any(nodes(1)%values /= [1, 5])) stop 11
  end subroutine

  subroutine map_extended_elements()
    type, extends(grid) :: heavy_grid
      real :: mass
    end type
    class(grid), allocatable :: grids(:)
    allocate(heavy_grid :: grids(2))
    ! EXTENDED: sections.f90:[[@LINE+1]] cannot map 'grids', whose elements extend its declared type
    !$omp target enter data map(to: grids)
  end subroutine

  subroutine map_with_gaps()
    ! CHECK: error: the clause at {{.*}}sections.f90:[[@LINE+1]] cannot map 'numbers(2:3,:,1)', which is not contiguous. Map the whole array
    !$omp target data map(from: numbers(2:3, :, 1))
    !$omp end target data
  end subroutine
end program
