! Dummy arguments are apart within one call only. Here each call looks up what
! the one before has written, whether LLVM inlines it or not.
! REQUIRES: flang
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: flang -O3 -march=native %s -o plain && ./plain > expected
! RUN: polly-flang -O3 -march=native %s -o ours -Rpass=polly 2>&1 | FileCheck %s
! RUN: ./ours | cmp - expected
! RUN: polly-flang -O3 -march=native %s -o ours %force \
! RUN:   -mllvm -inline-threshold=-20000
! RUN: ./ours | cmp - expected
module columns
contains
  subroutine pick(n, to, from, at, w)
    integer :: n, at(n), i, k
    real(8) :: to(n), from(n), w(n)
    ! CHECK-DAG: look-up.f90:[[@LINE+1]]:{{.*}} nest optimized
    do i = 1, n
      do k = 1, n
        to(i) = to(i) * 0.5d0 + from(at(k)) * w(i)
      end do
    end do
  end subroutine

  subroutine steps(n, count, p, q, at, w)
    integer :: n, count, at(n), t
    real(8), pointer, contiguous :: p(:, :), q(:, :)
    real(8) :: w(n)
    do t = 1, count
      call pick(n, p(:, t), q(:, t), at, w)
    end do
  end subroutine
end module

! A routine's own dummy arguments stay apart, though their cells are unknown.
subroutine gather(n, to, from, at)
  integer :: n, at(n, n), i, j
  real(8) :: to(:, :), from(:)
  ! CHECK-DAG: look-up.f90:[[@LINE+1]]:{{.*}} nest optimized
  do i = 1, n
    do j = 1, n
      to(i, j) = from(at(i, j))
    end do
  end do
end subroutine

program main
  use columns
  real(8), allocatable, target :: a(:, :)
  real(8), pointer, contiguous :: p(:, :), q(:, :)
  real(8), allocatable :: w(:)
  integer, allocatable :: at(:)
  integer :: n, i
  n = 100 + command_argument_count()
  allocate(a(n, 41), at(n), w(n))
  a = 1
  do i = 1, n
    at(i) = mod(7 * i, n) + 1
    w(i) = 0.25d0 + i / 256d0
  end do
  p => a(:, 2:41)
  q => a(:, 1:40)
  call steps(n, 40, p, q, at, w)
  print *, sum(a)
end program
