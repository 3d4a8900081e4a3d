! The Laplacian of a spectral-element code, applied without a matrix: a small
! derivative along each axis, the metric, then the transposed derivatives.
include 'harness.inc'

subroutine apply_laplacian(w, u, g, d, n, nel)
  implicit none
  integer n, nel
  double precision w(n,n,n,nel), u(n,n,n,nel), g(6,n,n,n,nel), d(n,n)
  double precision ur(n,n,n), us(n,n,n), ut(n,n,n)
  double precision r, s, t
  integer e, i, j, k, l

  do e = 1, nel
    do k = 1, n
      do j = 1, n
        do i = 1, n
          r = 0.d0
          s = 0.d0
          t = 0.d0
          do l = 1, n
            r = r + d(i,l) * u(l,j,k,e)
            s = s + d(j,l) * u(i,l,k,e)
            t = t + d(k,l) * u(i,j,l,e)
          end do
          ur(i,j,k) = g(1,i,j,k,e) * r + g(2,i,j,k,e) * s + g(3,i,j,k,e) * t
          us(i,j,k) = g(2,i,j,k,e) * r + g(4,i,j,k,e) * s + g(5,i,j,k,e) * t
          ut(i,j,k) = g(3,i,j,k,e) * r + g(5,i,j,k,e) * s + g(6,i,j,k,e) * t
        end do
      end do
    end do
    do k = 1, n
      do j = 1, n
        do i = 1, n
          w(i,j,k,e) = 0.d0
          do l = 1, n
            w(i,j,k,e) = w(i,j,k,e) + d(l,i) * ur(l,j,k) &
                                    + d(l,j) * us(i,l,k) &
                                    + d(l,k) * ut(i,j,l)
          end do
        end do
      end do
    end do
  end do
end subroutine

program spectral_elements
  use harness
  implicit none
  real(dp), allocatable :: w(:), u(:), g(:), d(:)
  integer :: n, nel, rep
  real(dp) :: start

  n = pick_size(4, 7, 10)
  nel = pick_size(4, 211, 512)
  allocate (w(n**3 * nel), u(n**3 * nel), g(6 * n**3 * nel), d(n * n), source=0.0_dp)
  call fill_random(u, size(u), -1.0_dp, 1.0_dp)
  call fill_random(g, size(g), 0.1_dp, 1.0_dp)
  call fill_random(d, size(d), -1.0_dp, 1.0_dp)

  start = now()
  do rep = 1, pick_size(5000, 31, 30)
    call apply_laplacian(w, u, g, d, n, nel)
  end do
  call report_time(now() - start)

  call report_hash(w, size(w))
end program
