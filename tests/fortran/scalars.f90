! A scalar in a map clause comes back and one in no clause is firstprivate, however it is declared.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -g -J%t.modules -I%S/Inputs %S/Inputs/counters.f90 %s -o %t && %run %t
include 'verdict.inc'

module settings
  integer :: steps, renamed, untouched
  complex(8) :: phase
end module

program scalars
  use verdict
  implicit none
  integer :: of_host, in_region, in_loop, kept

  call set_host_variables()
  call check(of_host == 1 .and. in_region == 2 .and. in_loop == 3, 'variables of the host procedure')
  kept = 4
  call overwrite_copy()
  call check(kept == 4, 'a host variable in no clause')
  call module_variables()
  call from_another_file()
  call storage_association()
  call construct_names()
  call arguments(of_host, 5, in_loop)
  call check(of_host == 6 .and. in_loop == 7, 'dummy arguments')
  call wide_scalars()
  call default_maps()
  call conclude()
contains
  ! Each is named here only within its construct.
  subroutine set_host_variables()
    integer :: i
    !$omp target map(from: of_host)
    of_host = 1
    !$omp end target
    !$omp target map(always, from: in_region)
    !$omp parallel num_threads(1)
    in_region = 2
    !$omp end parallel
    !$omp end target
    !$omp target teams distribute parallel do map(from: in_loop)
    do i = 1, 100
      if (i == 70) in_loop = 3
    end do
  end subroutine

  subroutine overwrite_copy()
    !$omp target
    kept = 0
    !$omp end target
  end subroutine

  subroutine module_variables()
    use settings, only: steps, untouched, other_name => renamed
    untouched = 8
    !$omp target map(from: steps, other_name)
    steps = untouched
    other_name = untouched + 1
    untouched = 0
    !$omp end target
    call check(steps == 8 .and. other_name == 9 .and. untouched == 8, 'module variables')
  end subroutine

  subroutine from_another_file()
    use counters
    integer :: i, seen(2)
    on_device = 1
    turn_on_device = 1
    only_on_host = 1
    !$omp target
    on_device = 5
    turn_on_device = 6
    only_on_host = only_on_host + 1
    !$omp end target
    !$omp target teams distribute parallel do map(from: seen)
    do i = 1, 2
      seen(i) = i * on_device + only_on_host
    end do
    !$omp target update from(turn_on_device)
    call check(all(seen == [6, 11]) .and. turn_on_device == 6 .and. on_device == 1, 'declare target')
  end subroutine

  subroutine storage_association()
    integer :: first, second, third, one_name, another, pair(2), half
    common /mapped/ first, second
    common /copied/ third
    equivalence (one_name, another), (half, pair(2))
    third = 3
    half = 5
    !$omp target map(from: first, second, one_name)
    first = third
    second = half
    one_name = 7
    third = 0
    !$omp end target
    call check(first == 3 .and. second == 5 .and. third == 3, 'common blocks')
    call check(another == 7 .and. pair(2) == 5, 'equivalence')
    !$omp target map(tofrom: /mapped/)
    second = second + first
    !$omp end target
    call check(second == 8, 'a common block in a clause')
  end subroutine

  subroutine construct_names()
    integer :: row(3), total
    row = 1
    block
      integer :: inner, copied
      copied = 2
      !$omp target map(from: inner)
      inner = copied
      copied = 0
      !$omp end target
      call check(inner == 2 .and. copied == 2, 'the variables of a block')
    end block
    associate (middle => row(2), last => row(3), double => 2 * row(1))
      !$omp target map(tofrom: middle)
      middle = last + double
      last = 0
      !$omp end target
    end associate
    call check(all(row == [1, 3, 1]), 'associate names')
    !$omp target map(from: total)
    associate (alias => total)
      alias = 4
    end associate
    !$omp end target
    call check(total == 4, 'an associate name in a kernel')
  end subroutine

  subroutine arguments(plain, by_value, optional)
    integer :: plain
    integer, value :: by_value
    integer, optional :: optional
    !$omp target map(from: plain, optional)
    by_value = by_value + 1
    plain = by_value
    optional = 7
    !$omp end target
    call check(by_value == 5, 'an argument with VALUE')
  end subroutine

  ! These do not fit in a kernel's argument.
  subroutine wide_scalars()
    use settings, only: phase
    integer(16) :: large
    real(8) :: seen(2)
    phase = 1
    large = 1
    !$omp target data map(tofrom: phase, large)
    phase = 2
    large = 2
    !$omp target map(from: seen)
    seen = [phase%re, real(large, 8)]
    phase = 3
    large = 3
    !$omp end target
    call check(all(seen == 2), 'wide scalars that are also present')
    !$omp target map(from: seen) defaultmap(to: scalar)
    seen = [phase%re, real(large, 8)]
    !$omp end target
    !$omp end target data
    call check(all(seen == 1) .and. phase == 1 .and. large == 1, 'the present copies of those')
  end subroutine

  subroutine default_maps()
    integer :: count, copied, row(2)
    complex(8) :: turn
    count = 1
    copied = 1
    turn = 1
    !$omp target defaultmap(tofrom: scalar) firstprivate(copied)
    count = count + copied
    turn = turn * (0, 1)
    copied = 0
    !$omp end target
    !$omp target defaultmap(from: aggregate)
    row = count
    count = 0
    !$omp end target
    call check(count == 2 .and. copied == 1 .and. turn == (0, 1) .and. all(row == 2), 'defaultmap')
  end subroutine
end program
