! flang lets the back end fuse products into sums. The same ones must be fused.
! REQUIRES: flang
! RUN: flang -O3 -march=native %s -o %t.reference
! RUN: polly-flang -O3 -march=native -mllvm -polly-process-unprofitable \
! RUN:   -Rpass=polly %s -o %t.optimized 2>&1 | FileCheck %s
! RUN: %t.reference > %t.expected
! RUN: %t.optimized | diff - %t.expected

! CHECK: nest optimized
subroutine apply(n, k, p, w, total)
  integer :: n, i, j
  double precision :: k(n, n), p(n, n), w(n, n), total
  total = 0
  do j = 2, n - 1
    do i = 2, n - 1
      w(i, j) = k(i, j) * p(i, j) - k(i + 1, j) * p(i - 1, j) &
                - k(i, j + 1) * p(i, j - 1) + k(1, j) * p(1, j)
      total = total + p(i, j) * w(i, j)
    end do
  end do
end subroutine

program main
  integer, parameter :: n = 53
  double precision :: k(n, n), p(n, n), w(n, n), total
  integer :: i
  k = reshape([(1d0 / i, i = 1, n * n)], [n, n])
  p = reshape([(mod(7 * i, 31) / 13d0 - 1, i = 1, n * n)], [n, n])
  w = 0
  call apply(n, k, p, w, total)
  print '(z16)', total, w
end program
