! WRITE and READ of internal files, and their errors, against the host's values.
! REQUIRES: grid
! RUN: %fc -O2 %s -o %t && %run %t
#include "../Inputs/against_host.inc"

subroutine compute(one)
  use records
  implicit none
  integer, intent(in) :: one
  !$omp declare target
  type point
    integer :: id
    real :: place(2)
    character(2) :: tag
  end type
  character(60) :: line, lines(3), message
  character(4) :: pieces(2)
  integer :: n, a(4), status, i
  real(8) :: x
  complex :: z
  logical :: flag
  type(point) :: p

  a = [1, 2, 3, 4] * one
  p = point(one, [2, 3], 'pq')
  write (line, *) one, 2.5, 'text', .true., (1d0, 2d0), 3_1, 4_8
  T(line)
  write (line, '(2i3, f6.2, es11.3, l2, 1x, a, sp, i3)') a(::2), 2.5, 1d-9 * one, one < 0, 'end', 2_2
  T(line)
  lines = '-'
  write (lines(::2), 10) (a(i), i = 1, 4)
10 format(2('<', i0, '>'))
  T(lines)
  pieces = ['(f4.', '1)  ']
  write (line, pieces, decimal='comma', round='down') 0.99 * one
  T(line)
  write (line, '(i2, 2f4.1, a)') p
  T(line)

  line = '3 7 8 9 2.5 (1,2) T 4 5 6 rs'
  read (line, *) n, (a(i), i = 1, n), x, z, flag, p
  T([n, a, p%id]); T(x); T(z); T(flag); T(p%place); T(p%tag)
  read (line, '(2i2, 4x, a)') a(4:1:-3), pieces(1)
  T(a); T(pieces(1))

  read (line(9:11), '(i3)', iostat=status, iomsg=message) n
  T(status); T(message(:20))
  read (line(:3), *, end=20) a
  T(0)
20 write (line(:2), '(i5)', iostat=status) one
  T(status)
end subroutine
