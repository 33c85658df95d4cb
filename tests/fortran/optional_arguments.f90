! Optional arguments in kernels, present and absent.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -fdo-concurrent-to-openmp=device -J%t.modules -I%S/Inputs %s -o %t && %run %t
include 'verdict.inc'

module optionals
  implicit none
  type bag
    integer, allocatable :: items(:)
  end type
contains
  pure integer function or_zero(x)
    !$omp declare target
    integer, optional, intent(in) :: x
    or_zero = 0
    if (present(x)) or_zero = x
  end function

  pure integer function or_minus_one(x)
    !$omp declare target
    integer, optional, intent(in) :: x
    or_minus_one = -1
    if (present(x)) or_minus_one = x
  end function

  subroutine in_loop(r, n, scalar, assumed, shifted, held, explicit)
    integer :: r(4), n, i
    integer, optional :: scalar, assumed(:), shifted(0:), explicit(n)
    integer, optional, allocatable :: held(:)
    !$omp target teams distribute parallel do
    do i = 1, 4
      r(i) = or_zero(scalar)
      if (present(assumed)) r(i) = r(i) + 10 * assumed(i)
      if (present(shifted)) r(i) = r(i) + 100 * shifted(i - 1)
      if (present(held)) r(i) = r(i) + 1000 * held(i)
      if (present(explicit)) r(i) = r(i) + 10000 * explicit(i)
    end do
  end subroutine

  subroutine in_concurrent(r, n, scalar, assumed, shifted, held, explicit)
    integer :: r(4), n, i
    integer, optional :: scalar, assumed(:), shifted(0:), explicit(n)
    integer, optional, allocatable :: held(:)
    do concurrent (i = 1:4)
      r(i) = or_zero(scalar)
      if (present(assumed)) r(i) = r(i) + 10 * assumed(i)
      if (present(shifted)) r(i) = r(i) + 100 * shifted(i - 1)
      if (present(held)) r(i) = r(i) + 1000 * held(i)
      if (present(explicit)) r(i) = r(i) + 10000 * explicit(i)
    end do
  end subroutine

  integer function in_clauses(mapped, by_value, copied, part, text, whole, row) result(r)
    integer, optional :: mapped, copied(:), part(4), row(0:3)
    integer, optional, value :: by_value
    character(*), optional :: text
    type(bag), optional :: whole
    r = 0
    !$omp target data map(to: mapped, part)
    !$omp target map(tofrom: r) map(to: mapped, part(2:3)) firstprivate(copied, row)
    if (present(mapped)) r = r + mapped
    if (present(by_value)) r = r + 10 * by_value
    if (present(copied)) r = r + 100 * copied(3)
    if (present(part)) r = r + 1000 * part(2)
    if (present(text)) r = r + 10000 * len_trim(text)
    if (present(whole)) r = r + 100000 * whole%items(4)
    if (present(row)) r = r + 1000000 * row(1)
    !$omp end target
    !$omp end target data
  end function

  subroutine pass_copies(r, copied)
    integer :: r(4), i
    integer, optional :: copied
    !$omp target teams distribute parallel do firstprivate(copied)
    do i = 1, 4
      r(i) = or_minus_one(copied)
    end do
  end subroutine

  integer function unusual(any_rank, changing, changing_row) result(r)
    integer, optional :: any_rank(..)
    integer, optional, volatile :: changing, changing_row(:)
    r = 0
    !$omp target map(tofrom: r)
    if (present(any_rank)) then
      select rank (any_rank)
      rank (1); r = r + any_rank(4)
      end select
    end if
    if (present(changing)) r = r + 10 * changing
    if (present(changing_row)) r = r + 100 * changing_row(2)
    !$omp end target
  end function
end module

program optional_arguments
  use optionals
  use verdict
  implicit none
  integer :: r(4), a(4), b(4), c(4)
  integer, allocatable :: held(:)
  character(5) :: text
  type(bag) :: whole
  a = [1, 2, 3, 4]
  b = a
  c = a
  held = a
  whole%items = a
  text = 'abc'
  call in_loop(r, 4, 7, a, b, held, c)
  call check(all(r == 7 + 11110 * a), 'a loop with all')
  call in_loop(r, 4)
  call check(all(r == 0), 'a loop with none')
  call in_concurrent(r, 4, 7, a, b, held, c)
  call check(all(r == 7 + 11110 * a), 'DO CONCURRENT with all')
  call in_concurrent(r, 4)
  call check(all(r == 0), 'DO CONCURRENT with none')
  call check(in_clauses(7, 8, a, b, text, whole, c) == 2432387, 'clauses with all')
  call check(in_clauses() == 0, 'clauses with none')
  call pass_copies(r, 7)
  call check(all(r == 7), 'a private copy passed on')
  call pass_copies(r)
  call check(all(r == -1), 'an absent private copy passed on')
  r(1) = 3
  call check(unusual(a, r(1), b) == 234, 'assumed rank and VOLATILE')
  call check(unusual() == 0, 'assumed rank and VOLATILE, absent')
  call conclude()
end program
