! Maxwell's equations in a metal box of lossy material, on Yee's grid. The
! fields are module arrays.
include 'harness.inc'

module fields
  use harness, only: dp
  implicit none
  integer :: nx, ny, nz
  real(dp), allocatable, dimension(:, :, :) :: ex, ey, ez, hx, hy, hz, ca, cb
  real(dp), parameter :: db = 0.5_dp

contains

  subroutine update_h()
    integer :: i, j, k
    do k = 1, nz - 1
      do j = 1, ny - 1
        do i = 1, nx - 1
          hx(i,j,k) = hx(i,j,k) + db * (ey(i,j,k+1) - ey(i,j,k) - ez(i,j+1,k) + ez(i,j,k))
          hy(i,j,k) = hy(i,j,k) + db * (ez(i+1,j,k) - ez(i,j,k) - ex(i,j,k+1) + ex(i,j,k))
          hz(i,j,k) = hz(i,j,k) + db * (ex(i,j+1,k) - ex(i,j,k) - ey(i+1,j,k) + ey(i,j,k))
        end do
      end do
    end do
  end subroutine

  subroutine update_e()
    integer :: i, j, k
    do k = 2, nz - 1
      do j = 2, ny - 1
        do i = 2, nx - 1
          ex(i,j,k) = ca(i,j,k) * ex(i,j,k) &
                    + cb(i,j,k) * (hz(i,j,k) - hz(i,j-1,k) - hy(i,j,k) + hy(i,j,k-1))
          ey(i,j,k) = ca(i,j,k) * ey(i,j,k) &
                    + cb(i,j,k) * (hx(i,j,k) - hx(i,j,k-1) - hz(i,j,k) + hz(i-1,j,k))
          ez(i,j,k) = ca(i,j,k) * ez(i,j,k) &
                    + cb(i,j,k) * (hy(i,j,k) - hy(i-1,j,k) - hx(i,j,k) + hx(i,j-1,k))
        end do
      end do
    end do
  end subroutine

  subroutine advance(steps)
    integer, intent(in) :: steps
    integer :: n
    do n = 1, steps
      call update_h()
      call update_e()
      ez(nx/2, ny/2, nz/2) = ez(nx/2, ny/2, nz/2) + sin(0.1_dp * n)
    end do
  end subroutine

end module

program fdtd3d
  use harness
  use fields
  implicit none
  integer :: steps, rep
  real(dp) :: start

  nx = pick_size(12, 67, 128)
  ny = pick_size(8, 53, 120)
  nz = pick_size(8, 47, 110)
  steps = pick_size(20, 61, 60)
  allocate (ex(nx, ny, nz), source=0.0_dp)
  allocate (ey, ez, hx, hy, hz, ca, cb, source=ex)
  call fill_random(ez, size(ez), -1.0_dp, 1.0_dp)
  call fill_random(ca, size(ca), 0.99_dp, 1.0_dp)
  call fill_random(cb, size(cb), 0.2_dp, 0.5_dp)

  start = now()
  do rep = 1, pick_size(500, 1, 1)
    call advance(steps)
  end do
  call report_time(now() - start)

  call report_hash(ez, size(ez))
  call report_hash(hx, size(hx))
end program
