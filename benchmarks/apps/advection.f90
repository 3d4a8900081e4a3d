! Upwind transport and diffusion of a tracer in a layered atmosphere, periodic
! from west to east, written in array syntax.
include 'harness.inc'

module transport
  use harness, only: dp
  implicit none

contains

  elemental real(dp) function upwind(wind, behind, ahead)
    real(dp), intent(in) :: wind, behind, ahead
    upwind = max(wind, 0.0_dp) * behind + min(wind, 0.0_dp) * ahead
  end function

  subroutine advect(q, u, v, kappa, steps)
    real(dp), intent(inout) :: q(0:, 0:, :)
    real(dp), intent(in) :: u(0:, :, :), v(:, 0:, :), kappa
    integer, intent(in) :: steps
    real(dp), allocatable :: fx(:, :), fy(:, :)
    integer :: nx, ny, k, step

    nx = size(q, 1) - 2
    ny = size(q, 2) - 2
    allocate (fx(0:nx, ny), fy(nx, 0:ny))
    do step = 1, steps
      q(0, :, :) = q(nx, :, :)
      q(nx+1, :, :) = q(1, :, :)
      do k = 1, size(q, 3)
        fx(:, :) = upwind(u(:, :, k), q(0:nx, 1:ny, k), q(1:nx+1, 1:ny, k)) &
                 - kappa * (q(1:nx+1, 1:ny, k) - q(0:nx, 1:ny, k))
        fy(:, :) = upwind(v(:, :, k), q(1:nx, 0:ny, k), q(1:nx, 1:ny+1, k)) &
                 - kappa * (q(1:nx, 1:ny+1, k) - q(1:nx, 0:ny, k))
        q(1:nx, 1:ny, k) = q(1:nx, 1:ny, k) - (fx(1:nx, :) - fx(0:nx-1, :)) &
                                            - (fy(:, 1:ny) - fy(:, 0:ny-1))
      end do
    end do
  end subroutine

end module

program advection
  use harness
  use transport
  implicit none
  real(dp), allocatable :: q(:, :, :), u(:, :, :), v(:, :, :)
  integer :: nx, ny, nz, rep
  real(dp) :: start

  nx = pick_size(24, 143, 360)
  ny = pick_size(12, 73, 180)
  nz = pick_size(3, 19, 40)
  allocate (q(0:nx+1, 0:ny+1, nz), u(0:nx, ny, nz), v(nx, 0:ny, nz))
  call fill_random(q, size(q), 1.0_dp, 2.0_dp)
  call fill_random(u, size(u), -0.05_dp, 0.2_dp)
  call fill_random(v, size(v), -0.1_dp, 0.1_dp)
  u(0, :, :) = u(nx, :, :)

  start = now()
  do rep = 1, pick_size(1000, 1, 1)
    call advect(q, u, v, 0.05_dp, pick_size(10, 101, 80))
  end do
  call report_time(now() - start)

  call report_hash(q, size(q))
end program
