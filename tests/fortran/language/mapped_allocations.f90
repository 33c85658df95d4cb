! A kernel must leave what is allocated of a mapped variable as it found it.
! RUN: rm -rf %t && split-file %s %t && cd %t
! RUN: %fc -c elsewhere.f90
! RUN: %fc -O2 -I%S/../Inputs main.f90 elsewhere.o -o main && %run %t/main
! RUN: %fc -O0 -g -I%S/../Inputs main.f90 elsewhere.o -o plain && %run %t/plain
! RUN: %if !own-runner %{ sh -c 'for n in $(seq 25); do %run ./main $n && echo survived; done; true' 2>&1 | FileCheck main.f90 --implicit-check-not=survived %}
! RUN: %if grid && !own-runner %{ not --crash %run ./main 12 2>&1 | FileCheck main.f90 --check-prefix=GRID %}
#--- elsewhere.f90
module elsewhere
  implicit none
  type cell
    real, allocatable :: values(:)
  end type
  type grid
    type(cell), allocatable :: cells(:)
  contains
    procedure :: empty_elsewhere
  end type
  type bag
    real, allocatable :: items(:)
  contains
    procedure :: take
    procedure :: open_bag
    procedure :: open_together
    generic :: assignment(=) => take
  end type
  real, allocatable :: store(:)
  !$omp declare target(store)
contains
  subroutine take(self, items)
    !$omp declare target
    class(bag), intent(inout) :: self
    real, intent(in) :: items(:)
    self%items = items
  end subroutine

  subroutine open_bag(self)
    !$omp declare target
    class(bag), intent(inout) :: self
    allocate (self%items(1))
  end subroutine

  subroutine copy_cell(from, to, i)
    !$omp declare target
    type(grid) :: from, to
    integer :: i
    to%cells(i) = from%cells(i)
  end subroutine

  subroutine close_store()
    !$omp declare target
    deallocate (store)
  end subroutine

  subroutine fill_elsewhere(one)
    !$omp declare target
    type(cell), optional :: one
    if (present(one)) one%values = [1, 2]
  end subroutine

  subroutine empty_elsewhere(whole)
    !$omp declare target
    class(grid) :: whole
    deallocate (whole%cells(1)%values)
  end subroutine

  subroutine fill_anything(object)
    !$omp declare target
    class(*) :: object
    select type (object)
    type is (cell)
      object%values = [2]
    end select
  end subroutine

  subroutine fill_within(one)
    !$omp declare target
    type(cell) :: one
    call inner()
  contains
    subroutine inner()
      one%values = [1, 2]
    end subroutine
  end subroutine

  subroutine aim(alias, one)
    !$omp declare target
    type(cell), pointer :: alias
    type(cell), target :: one
    alias => one
  end subroutine

  subroutine open_together(self)
    !$omp declare target
    class(bag), intent(inout) :: self
    !$omp barrier
    !$omp single
    self%items = [1, 2]
    !$omp end single
  end subroutine
end module
#--- main.f90
include 'verdict.inc'

module nearby
  use elsewhere
  implicit none
  real, allocatable :: table(:)
  !$omp declare target(table)
contains
  recursive subroutine fill(whole, i, count)
    type(grid) :: whole
    integer :: i, count
    if (count > 0) call fill(whole, i, count - 1)
    if (count == 0) allocate (whole%cells(i)%values(2), source=real(i))
  end subroutine

  subroutine empty(one)
    type(cell), intent(out) :: one
  end subroutine

  subroutine open_table()
    table = [1, 2, 3]
  end subroutine

  subroutine close_table()
    deallocate (table)
  end subroutine

  function alias_of(one) result(alias)
    type(cell), target :: one
    type(cell), pointer :: alias
    alias => one
  end function
end module

program mapped_allocations
  use nearby
  use verdict
  implicit none
  real, allocatable :: unset(:), three(:), other(:), scalar
  character(:), allocatable :: text
  type(cell) :: blank, full, row(4)
  type(grid) :: g, h
  type(bag) :: sack
  real :: total
  integer :: i, mistake
  character(8) :: argument

  three = [1, 2, 3]
  other = [4, 5, 6]
  text = 'abc'
  full%values = [7, 8]
  allocate (g%cells(4), h%cells(4))
  h%cells(2)%values = [1]
  call get_command_argument(1, argument)
  read (argument, '(i8)') mistake
  select case (mistake)
  case (0)
    call valid()
  case (1)
    !$omp target
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: unset{{[.;]}}
    allocate (unset(2))
    !$omp end target
  case (2)
    !$omp target
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: unset{{[.;]}}
    unset = 2 * three
    !$omp end target
  case (3)
    !$omp target map(scalar)
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: scalar{{[.;]}}
    scalar = 1
    !$omp end target
  case (4)
    !$omp target
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: three{{[.;]}}
    deallocate (three)
    !$omp end target
  case (5)
    !$omp target
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: three{{[.;]}}
    three = other(1:2) + 1
    !$omp end target
  case (6)
    !$omp target
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: three{{[.;]}}
    three = [three, other]
    !$omp end target
  case (7)
    !$omp target
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: three{{[.;]}}
    call move_alloc(three, unset)
    !$omp end target
  case (8)
    !$omp target map(text)
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: text{{[.;]}}
    text = 'longer'
    !$omp end target
  case (9)
    !$omp target map(blank, full)
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: blank{{[.;]}}
    blank = full
    !$omp end target
  case (10)
    !$omp target map(blank, full)
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: full{{[.;]}}
    full = blank
    !$omp end target
  case (11)
    !$omp target teams distribute parallel do map(row)
    do i = 1, 4
      ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: row{{[.;]}}
      if (i == 3) row(i)%values = [1, 2]
    end do
  case (12)
    ! GRID: the kernel in main at {{.*}}main.f90:[[# @LINE + 1]],
    !$omp target map(g, h)
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: g{{[.;]}}
    g = h
    !$omp end target
  case (13)
    ! CHECK: main.f90:13: {{(a kernel.*: )?}}g{{[.;]}}
    !$omp target teams distribute parallel do map(g)
    do i = 1, 4
      if (i == 2) call fill(g, i, 2)
    end do
  case (14)
    ! CHECK: main.f90:{{1[67].*}}: full{{[.;]}}
    !$omp target map(full)
    call empty(full)
    !$omp end target
  case (15)
    ! CHECK: main.f90:21{{.*}}: table{{[.;]}}
    !$omp target
    call open_table()
    !$omp end target
  case (16)
    !$omp target
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: table{{[.;]}}
    allocate (table(2))
    !$omp end target
  case (17)
    !$omp target teams distribute parallel do map(row)
    do i = 1, 4
      ! CHECK: elsewhere.f90:{{.*}}: row{{[.;]}}
      if (i == 1) call fill_elsewhere(row(i))
    end do
  case (18)
    !$omp target teams num_teams(1) map(row)
    !$omp parallel do
    do i = 1, 4
      ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: row{{[.;]}}
      allocate (row(i)%values(i))
    end do
    deallocate (row(1)%values)
    !$omp end target teams
  case (19)
    ! CHECK: elsewhere.f90:{{.*}}: g{{[.;]}}
    !$omp target teams distribute parallel do map(g, h)
    do i = 1, 4
      call copy_cell(h, g, i)
    end do
  case (20)
    ! CHECK: elsewhere.f90:{{.*}}: h{{[.;]}}
    !$omp target map(g, h)
    call copy_cell(g, h, 2)
    !$omp end target
  case (21)
    ! CHECK: elsewhere.f90:{{.*}}: sack{{[.;]}}
    !$omp target map(sack)
    sack = three
    !$omp end target
  case (22)
    call through_pointer(row)
  case (23)
    call of_assumed_shape(row)
  case (24)
    call by_binding(sack)
  case (25)
    call by_own_pointer(row)
  end select
contains
  subroutine through_pointer(cells)
    type(cell), target :: cells(4)
    type(cell), pointer :: alias(:)
    alias => cells
    !$omp target map(alias)
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: alias{{[.;]}}
    allocate (alias(2)%values(1))
    !$omp end target
  end subroutine

  subroutine of_assumed_shape(cells)
    type(cell) :: cells(:)
    !$omp target map(cells)
    associate (one => cells(2))
      ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: cells{{[.;]}}
      allocate (one%values(1))
    end associate
    !$omp end target
  end subroutine

  subroutine by_binding(any)
    class(bag) :: any
    !$omp target map(any)
    ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: any{{[.;]}}
    call any%open_bag()
    !$omp end target
  end subroutine

  subroutine by_own_pointer(cells)
    type(cell), target :: cells(4)
    !$omp target map(cells)
    block
      type(cell), pointer :: one
      one => cells(3)
      ! CHECK: main.f90:[[# @LINE + 1]]{{.*}}: cells{{[.;]}}
      allocate (one%values(1))
    end block
    !$omp end target
  end subroutine

  subroutine by_other_names(first, second, third)
    type(cell), target :: first, second, third
    !$omp target map(first, second, third) map(from: total)
    block
      type(cell), pointer :: alias
      call fill_within(first)
      call aim(alias, second)
      alias%values = [3]
      alias => alias_of(third)
      alias%values = [4]
      total = sum(first%values) + sum(second%values) + sum(third%values)
      deallocate (first%values, second%values, third%values)
    end block
    !$omp end target
    call check(total == 10, 'an internal procedure, a pointer argument and a pointer result')
  end subroutine

  subroutine by_other_types()
    use iso_c_binding
    type(cell), target :: first, second, third
    !$omp target map(first, second, third) map(from: total)
    block
      type(cell), pointer :: alias
      class(*), pointer :: anything
      call c_f_pointer(c_loc(first), alias)
      alias%values = [1]
      anything => second
      call fill_anything(anything)
      call fill_anything(third)
      total = sum(first%values) + sum(second%values) + sum(third%values)
      deallocate (first%values, second%values, third%values)
    end block
    !$omp end target
    call check(total == 5, 'a C address, and a pointer and an argument of any type')
  end subroutine

  subroutine by_all_threads(any)
    class(bag) :: any
    !$omp target map(any) map(from: total)
    !$omp parallel num_threads(4)
    call any%open_together()
    !$omp end parallel
    total = sum(any%items)
    deallocate (any%items)
    !$omp end target
    call check(total == 3, 'all threads call a binding, in which one allocates')
  end subroutine

  subroutine valid()
    !$omp target map(from: total) map(text, scalar, blank, full)
    unset = three
    unset = [unset, other]
    scalar = sum(unset)
    blank = full
    three = other + blank%values(1)
    text = 'xyz'
    call open_table()
    total = scalar + sum(table)
    deallocate (unset, scalar, table)
    call empty(blank)
    allocate (table(1))
    call close_table()
    !$omp end target
    call check(total == 27 .and. all(three == [11, 12, 13]) .and. text == 'xyz', 'one thread')

    total = 0
    !$omp target teams distribute parallel do map(g, row) reduction(+: total)
    do i = 1, 4
      call fill(g, i, 1)
      call fill_elsewhere(row(i))
      call fill_elsewhere()
      total = total + sum(g%cells(i)%values) + sum(row(i)%values)
      call empty(g%cells(i))
      deallocate (row(i)%values)
    end do
    call check(total == 32, 'each iteration')

    !$omp target map(row, total)
    !$omp parallel do
    do i = 1, 4
      row(i)%values = [i, i]
    end do
    total = row(4)%values(2)
    row = cell()
    !$omp end target
    call check(total == 4, 'a parallel region allocates, and the serial code deallocates')

    !$omp target map(g)
    allocate (g%cells(1)%values(1))
    call g%empty_elsewhere()
    allocate (store(1))
    call close_store()
    !$omp end target
    call check(.not. (allocated(unset) .or. allocated(g%cells(1)%values)), "the host's status")
    call by_other_names(row(1), row(2), row(3))
    call by_other_types()
    call by_all_threads(sack)
    call conclude()
  end subroutine
end program
