! The intrinsic procedures and the operators of Fortran 2018 for strings, against the host's values.
! REQUIRES: grid
! RUN: %fc -O0 %s -o %t.0 && %run %t.0
! RUN: %fc -O2 %s -o %t && %run %t
#include "../Inputs/against_host.inc"

subroutine compute(one)
  use records
  implicit none
  integer, intent(in) :: one
  !$omp declare target
  character(12) :: text
  character(6, 4) :: wide
  character(3) :: words(3)
  character(:), allocatable :: grown, list(:)

  text = '  abc' // achar(96 + one) // 'bc'
  wide = 4_' ' // char(1000 * one, 4) // 4_'xy'
  words = [character(3) :: text(2:), 'c', text(4:)]
  T(adjustl(text)); T(adjustr(text)); T(trim(text)); T(repeat(text(3:4), 3 * one)); T(repeat(text, one - 1))
  T(adjustl(wide)); T(adjustr(wide)); T(trim(wide)); T(adjustr(words)); T(new_line(text))
  T([len(text), len_trim(text), len_trim(wide), len_trim(words), iachar(text(3:3)), ichar(wide(2:2))])
  T([index(text, 'bc'), index(text, 'bc', one > 0), index(text, 'x'), index(text, '', .true.), index(wide, 4_'y')])
  T([scan(text, 'cb'), scan(text, 'ab', .true.), scan(text, ''), scan(words, 'c', [.true., .false., .true.])])
  T([verify(text, ' a'), verify(text, ' c', .true.), verify(text, ' abc'), verify(wide, 4_' ')])
  T(index(words, 'c', kind=8))
  T([lge(text, '  abc'), lgt(text, '  abd'), lle(words(2), 'c'), llt(words(1), words(3))])
  T([text == '  abcabc', text < words(1), wide > 4_' z', words /= 'c'])
  T(max(words(1), words(2), text)); T(min(words(3), 'bb'))
  T([selected_char_kind(text), selected_char_kind('ascii' // text(:one)), selected_char_kind('ISO_10646' // text(:one))])
  T(transfer(text(3:6), one)); T(transfer(1684234849 * one, 'abcd'))

  grown = trim(text)
  grown = grown(3:) // grown
  T(grown)
  list = [words // text(:one), 'long']
  T(list)
  words = list(4:2:-1)
  T(words)
  T(framed(trim(text), 2 * one)); T(framed(text, one, closing="]"))
  select case (words(1))
  case ('a':'k'); T(1)
  case ('lon'); T(2)
  case default; T(3)
  end select
contains
  function framed(inside, width, closing)
    character(*), intent(in) :: inside
    integer, intent(in) :: width
    character, intent(in), optional :: closing
    character(len(inside) + 2 * width) :: framed
    framed = repeat('<', width) // inside // repeat('>', width)
    if (present(closing)) framed(len(framed):) = closing
  end function
end subroutine
