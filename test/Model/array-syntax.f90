! Array syntax, for which flang allocates a temporary in each step.
! REQUIRES: flang
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: flang -O3 %s -o plain && ./plain > expected
! RUN: polly-flang -O3 %force -mllvm -polly-codegen-emit-rtc-print %s -o ours \
! RUN:   -Rpass=polly 2>&1 | FileCheck %s
! RUN: ./ours 2>trace | cmp - expected
! RUN: FileCheck %s --check-prefix=TRACE <trace
module steps
  implicit none
contains
  subroutine relax(u, count)
    real(8), intent(inout) :: u(:, :)
    integer, intent(in) :: count
    integer :: n, m, t
    n = size(u, 1)
    m = size(u, 2)
    ! CHECK: array-syntax.f90:[[@LINE+1]]:{{.*}} skewed, tiled in t
    do t = 1, count
      u(2:n-1, 2:m-1) = 0.25d0 * (u(1:n-2, 2:m-1) + u(3:n, 2:m-1) &
                                + u(2:n-1, 1:m-2) + u(2:n-1, 3:m))
    end do
  end subroutine
end module

! Contiguous rows get the first version, and others the second.
! TRACE: new code
! TRACE-NEXT: original code
! TRACE-NEXT: new code
program main
  use steps
  implicit none
  real(8) :: u(83, 41)
  integer :: i
  u = reshape([(mod(i * i, 17), i = 1, size(u))], shape(u))
  call relax(u, 5)
  call relax(u(1:83:2, :), 4)
  call relax(u(1:2, :), 3)
  print '(4z17)', u
end program
