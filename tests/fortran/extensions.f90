! Polymorphic scalars whose declared type has a mapper, also as components, go whole to the device.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -J%t.modules -I%S/Inputs %s -o %t
! RUN: %run %t
! RUN: %if !own-runner %{ not --crash %run %t elements 2>&1 | FileCheck %s %}
include 'verdict.inc'

module fields
  implicit none
  type field
    integer, allocatable :: cells(:)
  end type
  type, extends(field) :: scaled_field
    integer :: factors(100) = 2
  end type
  type model
    class(field), allocatable :: main, absent, others(:)
  end type
contains
  subroutine apply(it)
    !$omp declare target
    class(field) :: it
    it%cells(1) = it%cells(1) + 1
    select type (it)
    type is (scaled_field)
      it%cells(2) = it%cells(2) * it%factors(100)
      it%factors(100) = it%factors(100) + 1
    end select
  end subroutine

  integer function factor_of(it)
    class(field) :: it
    factor_of = 0
    select type (it)
    type is (scaled_field)
      factor_of = it%factors(100)
    end select
  end function
end module

program extensions
  use fields
  use verdict
  implicit none
  class(field), allocatable :: one
  type(model) :: whole

  one = field([1, 1])
  call on_device(one)
  call check(all(one%cells == [2, 1]), 'the declared type')
  one = scaled_field([1, 1])
  call on_device(one)
  call check(all(one%cells == [2, 2]) .and. factor_of(one) == 3, 'an extension')

  !$omp target enter data map(to: one)
  call on_device(one)
  call check(factor_of(one) == 3, 'what stays on the device')
  !$omp target update from(one)
  !$omp target update from(one%cells)
  call check(all(one%cells == [3, 6]) .and. factor_of(one) == 4, 'an update')
  call on_device(one)
  !$omp target exit data map(from: one)
  call check(all(one%cells == [4, 24]) .and. factor_of(one) == 5, 'the end of a mapping')

  whole%main = one
  ! CHECK: cannot map 'class(field)', whose elements extend its declared type
  if (command_argument_count() > 0) allocate(whole%others(2), source=one)
  !$omp target map(whole)
  call apply(whole%main)
  !$omp end target
  call check(all(whole%main%cells == [5, 120]) .and. factor_of(whole%main) == 6, 'a component')
  call conclude()
contains
  subroutine on_device(it)
    class(field) :: it
    !$omp target map(it)
    call apply(it)
    !$omp end target
  end subroutine
end program
