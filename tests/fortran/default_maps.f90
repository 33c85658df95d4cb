! Components whose lower bound is not 1, and CHARACTER and BLOCK variables that are in no clause.
! RUN: rm -rf %t.modules && mkdir %t.modules
! RUN: %fc -O1 -J%t.modules -I%S/Inputs %s -o %t && %run %t
include 'verdict.inc'

program default_maps
  use verdict
  implicit none
  type grid
    integer(1) :: before
    integer :: row(0:9), cells(-1:2, 0:2)
    integer(2) :: after
  end type
  character(7) :: word
  call components()
  call updates()
  call characters()
  call blocks()
  word = 'initial'
  call rename(word, 'new')
  call check(word == 'new', 'a dummy of unknown length')
  call conclude()
contains
  subroutine components()
    type(grid) :: g
    g = grid(1, 2, 3, 4)
    !$omp target map(tofrom: g%row)
    g%row(0) = g%row(9) + 10
    !$omp end target
    call check(g%row(0) == 12 .and. all(g%row(1:) == 2) .and. g%before == 1, 'a whole component')
    !$omp target map(from: g%row(2:5)) map(to: g%cells, g%after)
    g%row(2:5) = g%cells(:, 2) + g%after
    g%cells = 0
    !$omp end target
    call check(all(g%row == [12, 2, 7, 7, 7, 7, 2, 2, 2, 2]) .and. all(g%cells == 3), 'a section')
  end subroutine

  subroutine updates()
    type(grid) :: g
    g = grid(1, 2, 3, 4)
    !$omp target enter data map(to: g%cells)
    g%cells(:, 1) = 5
    !$omp target update to(g%cells(:, 1))
    !$omp target map(alloc: g%cells)
    g%cells = g%cells + 1
    !$omp end target
    !$omp target update from(g%cells(0, :))
    call check(all(g%cells(0, :) == [4, 6, 4]) .and. all(g%cells(1, :) == [3, 5, 3]), 'an update')
    !$omp target exit data map(from: g%cells)
    call check(all(g%cells(2, :) == [4, 6, 4]), 'exit data')
  end subroutine

  subroutine characters()
    character :: letter, copied
    character(20) :: line
    letter = 'a'
    copied = 'k'
    line = 'host'
    !$omp target firstprivate(copied)
    line(5:5) = letter
    letter = copied
    copied = 'z'
    !$omp end target
    call check(letter == 'k' .and. line == 'hosta' .and. copied == 'k', 'characters')
  end subroutine

  subroutine blocks()
    integer :: table(4, 3), i, j
    !$omp target teams distribute map(from: table)
    do j = 1, 3
      block
        integer :: offset
        offset = 10 * j
        !$omp parallel do
        do i = 1, 4
          table(i, j) = offset + i
        end do
      end block
    end do
    call check(all(table == reshape([((10 * j + i, i = 1, 4), j = 1, 3)], [4, 3])), 'a block')
  end subroutine

  ! `new` is a literal, so it must not be written back.
  subroutine rename(name, new)
    character(*) :: name, new
    !$omp target
    name = new
    !$omp end target
  end subroutine
end program
