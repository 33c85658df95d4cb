! A test defines the subroutine `compute`, in which T(x) records the shape and elements of x. It runs on the
! host and in a kernel, and the two records must agree. Its argument is 1, which no compiler can know.
#define T(...) call put(__LINE__, __VA_ARGS__)
module records
  implicit none
  type entry
    integer :: line
    integer(8) :: exact
    real(8) :: value, tolerance
  end type
  type(entry) :: entries(6000)
  integer :: used
  !$omp declare target(entries, used)
contains
  subroutine record(line, exact, value, epsilon)
    integer, value :: line
    integer(8), value :: exact
    real(8), value :: value, epsilon
    used = used + 1
    entries(used) = entry(line, exact, value, 64 * epsilon)
  end subroutine

#define EXACT(n) call record(line, int(n, 8), 0d0, 0d0)
#define ROUNDED(r) call record(line, 0_8, dble(r), dble(epsilon(r)))
#define STRING(s) EXACT(len(s)); do i = 1, len(s); EXACT(ichar(s(i:i))); end do
  impure elemental subroutine put_element(line, x)
    integer, intent(in) :: line
    class(*), intent(in) :: x
    integer :: i
    select type (x)
    type is (integer(1)); EXACT(x)
    type is (integer(2)); EXACT(x)
    type is (integer(4)); EXACT(x)
    type is (integer(8)); EXACT(x)
    type is (logical(1)); EXACT(merge(1, 0, x))
    type is (logical(4)); EXACT(merge(1, 0, x))
    type is (real(4)); ROUNDED(x)
    type is (real(8)); ROUNDED(x)
    type is (complex(4)); ROUNDED(x%re); ROUNDED(x%im)
    type is (complex(8)); ROUNDED(x%re); ROUNDED(x%im)
    type is (character(*)); STRING(x)
    type is (character(*, 4)); STRING(x)
    class default; error stop 'a type that cannot be recorded'
    end select
  end subroutine

  subroutine put_array(line, x)
    integer, value :: line
    class(*), intent(in) :: x(..)
    integer :: d
    do d = 1, rank(x)
      EXACT(size(x, d))
    end do
    select rank (x)
    rank (0); call put_element(line, x)
    rank (1); call put_element(line, x)
    rank (2); call put_element(line, x)
    rank (3); call put_element(line, x)
    end select
  end subroutine

  subroutine put(line, x)
    integer, value :: line
    class(*), intent(in) :: x(..)
    !$omp declare target
    ! A copy at each call would take minutes to compile.
    !dir$ noinline
    call put_array(line, x)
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
