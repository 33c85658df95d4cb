! A test defines the subroutine `compute`, in which T(x) records the shape and elements of x. It runs on the
! host and in a kernel, and the two records must agree. Its argument is 1, which no compiler can know.
#define T(...) call put(__LINE__, __VA_ARGS__)
module records
  implicit none
  private :: exact, rounded, text, narrow_text
  type entry
    integer :: line
    integer(8) :: exact
    real(8) :: value, tolerance
  end type
  type(entry) :: entries(6000)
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

  impure elemental subroutine exact(line, n)
    integer, intent(in) :: line
    integer(8), intent(in) :: n
    call record(line, n, 0d0, 0d0)
  end subroutine

  impure elemental subroutine rounded(line, z, epsilon)
    integer, intent(in) :: line
    complex(8), intent(in) :: z
    real(8), intent(in) :: epsilon
    call record(line, 0_8, z%re, 64 * epsilon)
    call record(line, 0_8, z%im, 64 * epsilon)
  end subroutine

  impure elemental subroutine text(line, string)
    integer, intent(in) :: line
    character(*, 4), intent(in) :: string
    integer :: i
    do i = 1, len(string)
      call exact(line, ichar(string(i:i), 8))
    end do
    call exact(line, len(string, 8))
  end subroutine

  impure elemental subroutine narrow_text(line, string)
    integer, intent(in) :: line
    character(*), intent(in) :: string
    character(len(string), 4) :: wide
    wide = string
    call text(line, wide)
  end subroutine

  ! An argument of any rank keeps the loops out of the tests, which then compile sooner.
#define PUT(name, Type, action) subroutine name(line, x); integer, value :: line; Type, intent(in) :: x(..); \
  call exact(line, shape(x, 8)); select rank (x); rank (0); action; rank (1); action; rank (2); action; \
  rank (3); action; end select; end subroutine
#define INTEGERS call exact(line, int(x, 8))
#define LOGICALS call exact(line, merge(1_8, 0_8, x))
#define SINGLES call rounded(line, cmplx(x, kind=8), dble(epsilon(1.)))
#define DOUBLES call rounded(line, cmplx(x, kind=8), epsilon(1d0))
  PUT(put_i1, integer(1), INTEGERS)
  PUT(put_i2, integer(2), INTEGERS)
  PUT(put_i4, integer(4), INTEGERS)
  PUT(put_i8, integer(8), INTEGERS)
  PUT(put_l1, logical(1), LOGICALS)
  PUT(put_l4, logical(4), LOGICALS)
  PUT(put_r4, real(4), SINGLES)
  PUT(put_r8, real(8), DOUBLES)
  PUT(put_c4, complex(4), SINGLES)
  PUT(put_c8, complex(8), DOUBLES)
  PUT(put_text, character(*), call narrow_text(line, x))
  PUT(put_wide_text, character(*, 4), call text(line, x))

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
