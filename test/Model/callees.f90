! A time loop whose callees get their arguments in memory, one with descriptors
! and one without.
! REQUIRES: flang
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: flang -O3 -mllvm -inline-threshold=-20000 %s -o plain
! RUN: polly-flang -O3 -mllvm -inline-threshold=-20000 %s -o ours %force \
! RUN:   -mllvm -polly-codegen-emit-rtc-print -Rpass=polly 2>&1 | FileCheck %s
! RUN: ./plain > expected && ./ours 2>trace | cmp - expected
! RUN: FileCheck %s --check-prefix=TRACE --implicit-check-not=original <trace
module sweeps
  implicit none
contains
  subroutine press(n, m, p, v)
    integer, intent(in) :: n, m
    real(8) :: p(n, m), v(n, m)
    p(2:n-1, 2:m-1) = p(2:n-1, 2:m-1) - 0.3d0 * (v(3:n, 2:m-1) - v(2:n-1, 1:m-2))
  end subroutine

  subroutine push(p, v, dt)
    real(8), intent(in) :: p(:, :), dt
    real(8), intent(inout) :: v(:, :)
    integer :: i, j
    do j = 2, size(p, 2) - 1
      do i = 2, size(p, 1) - 1
        v(i, j) = v(i, j) - dt * (p(i, j + 1) - p(i - 1, j))
      end do
    end do
  end subroutine

  ! TRACE: advance: new code
  subroutine advance(n, p, v, steps)
    integer, intent(in) :: n, steps
    real(8), allocatable :: p(:, :), v(:, :)
    integer :: t
    ! CHECK: callees.f90:[[@LINE+1]]:{{.*}} skewed, tiled in t
    do t = 1, steps
      call press(n, n, p, v)
      call push(p, v, 0.01d0 * t)
    end do
  end subroutine
end module

program main
  use sweeps
  implicit none
  real(8), allocatable :: p(:, :), v(:, :)
  integer :: i
  p = reshape([(mod(i * i, 17), i = 1, 61 * 61)], [61, 61])
  v = p / 7
  call advance(61, p, v, 5)
  print '(4z17)', p, v
end program
