! Each do loop has its own name, though flang marks no loop with its lines.
! REQUIRES: flang
! RUN: polly-flang -O3 -g -march=x86-64-v3 -Rpass=polly -S -emit-llvm %s -o %t.ll 2>&1 \
! RUN:   | FileCheck %s
subroutine multiply(n, left, right, res)
  integer :: n, row, col, k
  real :: left(n, n), right(n, n), res(n, n)
  ! CHECK: fortran.f90:[[@LINE+2]]:3: remark: nest optimized: order col row k,
  ! CHECK-SAME: left packed
  do col = 1, n
    do k = 1, n
      do row = 1, n
        res(row, col) = res(row, col) + left(row, k) * right(k, col)
      end do
    end do
  end do
end
