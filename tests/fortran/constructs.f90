! Loops, reductions, allocatables, pointers, derived types and omp_lib, on any device.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O2 -J%t.modules %s -o %t 2> %t.messages && count 0 < %t.messages
! RUN: %run env OMP_NUM_THREADS=3 %t
module checks
  implicit none
  integer :: failures = 0
  integer :: on_each_device = 40
  !$omp declare target enter(on_each_device)

  type :: field
    integer :: count
    real(8), allocatable :: values(:)
    real(8) :: scale
  end type
contains
  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    print *, 'wrong: ', what
    failures = failures + 1
  end subroutine

  integer function twice(x)
    !$omp declare target
    integer, value :: x
    twice = 2 * x
  end function
end module

program constructs
  use checks
  use omp_lib
  use iso_c_binding
  implicit none
  integer, parameter :: n = 10007

  call routines_know_the_device()
  call loops_run_each_iteration_once()
  call loops_are_shared()
  call reductions()
  call allocatables_and_pointers()
  call derived_types()
  if (failures /= 0) stop 1
contains
  subroutine routines_know_the_device()
    logical :: on_host
    integer :: device, number, seen
    device = omp_get_num_devices() - 1
    !$omp target device(device) map(from: on_host, number, seen)
    on_host = omp_is_initial_device()
    number = omp_get_device_num()
    on_each_device = on_each_device + 2
    seen = on_each_device
    !$omp end target
    call check(.not. on_host .and. number == device, 'device')
    call check(seen == 42 .and. on_each_device == 40, 'declare target')
  end subroutine

  subroutine loops_run_each_iteration_once()
    integer :: visits(n), grid(37, 11), i, j
    integer(8) :: k
    visits = 0
    grid = 0
    !$omp target teams distribute parallel do num_teams(5) map(tofrom: visits)
    do i = 1, n
      visits(i) = visits(i) + twice(i)
    end do
    !$omp target parallel do map(tofrom: visits)
    do k = n, 1, -1
      visits(k) = visits(k) + 1
    end do
    !$omp target teams distribute map(tofrom: grid)
    do j = 1, 11
      !$omp parallel do
      do i = 1, 37
        grid(i, j) = grid(i, j) + i
      end do
    end do
    !$omp target teams distribute parallel do collapse(2) map(tofrom: grid)
    do j = 1, 11
      do i = 1, 37
        grid(i, j) = grid(i, j) + 100 * j
      end do
    end do
    call check(all(visits == [(2 * i + 1, i = 1, n)]), 'visits')
    call check(all(grid == reshape([((i + 100 * j, i = 1, 37), j = 1, 11)], [37, 11])), 'grid')
  end subroutine

  subroutine loops_are_shared()
    integer :: thread(n), team(n), i
    !$omp target teams distribute parallel do map(from: thread)
    do i = 1, n
      thread(i) = omp_get_thread_num()
    end do
    !$omp target teams distribute map(from: team)
    do i = 1, n
      team(i) = omp_get_team_num()
    end do
    call check(maxval(thread) >= 2 .and. maxval(team) >= 2, 'parallelism')
  end subroutine

  subroutine reductions()
    integer :: total, most, i
    real(8) :: half
    total = 5
    most = -1
    half = 0
    !$omp target teams distribute parallel do num_teams(7) reduction(+: total) reduction(max: most)
    do i = 1, n
      total = total + i
      most = max(most, mod(i, 1000))
    end do
    !$omp target teams distribute num_teams(4) reduction(+: half)
    do i = 1, 100
      half = half + 0.5d0
    end do
    !$omp target parallel do reduction(+: half)
    do i = 1, 100
      half = half + 0.5d0
    end do
    call check(total == 5 + n * (n + 1) / 2 .and. most == 999 .and. half == 100, 'reductions')
  end subroutine

  subroutine allocatables_and_pointers()
    real(8), allocatable, target :: a(:)
    real(8), pointer :: part(:)
    integer :: i
    allocate(a(-2:n))
    a = 1
    !$omp target enter data map(to: a)
    a = 0
    part => a(10:19)
    !$omp target teams distribute parallel do
    do i = -2, n
      a(i) = a(i) + i
    end do
    !$omp target map(tofrom: part)
    part(1) = size(part)
    !$omp end target
    !$omp target update from(a(5:5))
    call check(a(5) == 6 .and. a(6) == 0, 'update')
    !$omp target exit data map(from: a)
    call check(a(-2) == -1 .and. a(10) == 10 .and. a(n) == n + 1, 'allocatable')
    call check(omp_target_is_present(c_loc(a), omp_get_default_device()) == 0, 'unmapped')
  end subroutine

  subroutine derived_types()
    type(field) :: f
    integer :: i, round
    f%count = 100
    allocate(f%values(100))
    do round = 1, 2
      f%values = round
      f%scale = 3 * round
      !$omp target teams distribute parallel do map(tofrom: f)
      do i = 1, 100
        f%values(i) = f%values(i) * f%scale + f%count
      end do
      call check(all(f%values == 3 * round**2 + 100), 'derived type')
    end do
  end subroutine
end program
