! What the tests of parallel constructs check with. A test that fell back to the host fails.
module verdict
  use omp_lib
  implicit none
  integer, private :: failures = 0
contains
  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    print *, 'wrong: ', what
    failures = failures + 1
  end subroutine

  subroutine conclude()
    logical :: on_host
    !$omp target map(from: on_host)
    on_host = omp_is_initial_device()
    !$omp end target
    call check(.not. on_host, 'the device')
    if (failures /= 0) stop 1
  end subroutine
end module
