! A test defines the subroutine `compute`, in which T(x) records each element of x. It runs on the
! host and in a kernel, and the two records must agree. Its argument is 1, which no compiler can know.
#define T(...) call put(__LINE__, __VA_ARGS__)
! The same for an array's shape too.
#define A(...) call put(__LINE__, __VA_ARGS__); call put(__LINE__, shape(__VA_ARGS__))
module records
  implicit none
  type entry
    integer :: line
    integer(8) :: exact
    real(8) :: value, tolerance
  end type
  type(entry) :: entries(4000)
  integer :: used
  !$omp declare target(entries, used)

  interface put
    module procedure put_i1, put_i2, put_i4, put_i8, put_l1, put_l4, put_r4, put_r8, put_c4, put_c8
    module procedure put_text, put_wide_text
  end interface
contains
  subroutine record(line, exact, value, tolerance)
    integer, value :: line
    integer(8), value :: exact
    real(8), value :: value, tolerance
    !$omp declare target
    used = used + 1
    entries(used) = entry(line, exact, value, tolerance)
  end subroutine

#define PUT(name, Type) impure elemental subroutine name(line, x); integer, intent(in) :: line; Type, intent(in) :: x
#define EXACT(n) call record(line, int(n, 8), 0d0, 0d0)
#define CLOSE(r) call record(line, 0_8, real(r, 8), 64d0 * epsilon(r))
  PUT(put_i1, integer(1)); EXACT(x); end subroutine
  PUT(put_i2, integer(2)); EXACT(x); end subroutine
  PUT(put_i4, integer(4)); EXACT(x); end subroutine
  PUT(put_i8, integer(8)); EXACT(x); end subroutine
  PUT(put_l1, logical(1)); EXACT(merge(1, 0, x)); end subroutine
  PUT(put_l4, logical(4)); EXACT(merge(1, 0, x)); end subroutine
  PUT(put_r4, real(4)); CLOSE(x); end subroutine
  PUT(put_r8, real(8)); CLOSE(x); end subroutine
  PUT(put_c4, complex(4)); CLOSE(x%re); CLOSE(x%im); end subroutine
  PUT(put_c8, complex(8)); CLOSE(x%re); CLOSE(x%im); end subroutine

  PUT(put_text, character(*))
    integer :: i
    EXACT(len(x))
    do i = 1, len(x)
      EXACT(ichar(x(i:i)))
    end do
  end subroutine

  PUT(put_wide_text, character(*, 4))
    integer :: i
    EXACT(len(x))
    do i = 1, len(x)
      EXACT(ichar(x(i:i)))
    end do
  end subroutine

  elemental logical function agree(a, b)
    type(entry), intent(in) :: a, b
    logical :: both_nan, are_close
    both_nan = a%value /= a%value .and. b%value /= b%value
    are_close = abs(a%value - b%value) <= a%tolerance * min(abs(a%value), abs(b%value))
    agree = a%line == b%line .and. a%exact == b%exact .and. (a%value == b%value .or. both_nan .or. are_close)
  end function
end module

program against_host
  use omp_lib
  use records
  implicit none
  interface
    subroutine compute(one)
      integer, intent(in) :: one
      !$omp declare target
    end subroutine
  end interface
  type(entry), allocatable :: expected(:)
  integer :: one, i
  logical :: on_host

  one = command_argument_count() + 1
  used = 0
  call compute(one)
  expected = entries(:used)

  !$omp target map(to: one) map(from: on_host)
  on_host = omp_is_initial_device()
  used = 0
  call compute(one)
  !$omp end target
  entries%line = 0
  !$omp target update from(entries, used)

  do i = 1, min(used, size(expected))
    if (.not. agree(expected(i), entries(i))) print *, 'host:', expected(i), 'device:', entries(i)
    if (expected(i)%line /= entries(i)%line) exit
  end do
  if (on_host .or. used == 0 .or. used /= size(expected)) stop 1
  if (.not. all(agree(expected, entries(:used)))) stop 2
end program
