! Explicit-shape and assumed-shape arrays, contiguous or not.
! REQUIRES: flang
! RUN: rm -rf %t && split-file %s %t && cd %t
! RUN: flang -O3 -ffp-contract=off -c kernels.f90 -o reference.o
! RUN: flang -O3 -ffp-contract=off -c kernels.f90 -fpass-plugin=%plugin \
! RUN:   -mllvm -polly %force -mllvm -polly-codegen-emit-rtc-print
! RUN: flang -c main.f90
! RUN: flang main.o reference.o -o reference && ./reference > expected
! RUN: flang main.o kernels.o -o optimized
! RUN: ./optimized 2>&1 > actual | FileCheck %s --implicit-check-not=original
! RUN: diff expected actual

!--- kernels.f90
module kernels
contains
  ! CHECK: explicit: new code
  subroutine explicit(n, m, a, c)
    integer :: n, m, i, j, k
    real(8) :: a(n, m), c(n, n)
    do i = 1, n
      do j = 1, n
        do k = m, 1, -1
          c(i, j) = c(i, j) + a(i, k) * a(j, k)
        end do
      end do
    end do
  end subroutine

  ! CHECK-COUNT-2: assumed: new code
  subroutine assumed(a, c)
    real(8) :: a(:, :), c(:, :)
    integer :: i, j, k
    do i = 1, size(c, 1)
      do j = 1, size(c, 2)
        do k = 1, size(a, 2)
          c(i, j) = c(i, j) + a(i, k) * a(j, k)
        end do
      end do
    end do
  end subroutine
end module

!--- main.f90
program main
  use kernels
  real(8) :: a(40, 27), c(40, 40)
  integer :: i
  a = reshape([(1.0d0 / i, i = 1, size(a))], shape(a))
  c = 0
  call explicit(40, 27, a, c)
  call assumed(a, c)
  call assumed(a(::2, :), c(::2, ::2))
  print '(z16)', c
end program
