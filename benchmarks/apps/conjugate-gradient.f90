! An implicit step of heat conduction in a material that varies: conjugate
! gradients on a five-point operator, with the grid in a derived type.
include 'harness.inc'

module conduction
  use harness, only: dp
  implicit none

  type :: grid
    integer :: nx, ny
    real(dp), allocatable, dimension(:, :) :: kx, ky, u, r, p, w
  end type

contains

  subroutine solve(g, b, max_iterations, tolerance)
    type(grid), intent(inout) :: g
    real(dp), intent(in) :: b(:, :), tolerance
    integer, intent(in) :: max_iterations
    real(dp) :: rr, rr_new, pw, alpha
    integer :: i, j, iteration

    g%u = 0
    g%r(1:g%nx, 1:g%ny) = b
    g%p = g%r
    rr = sum(b**2)
    do iteration = 1, max_iterations
      pw = 0
      do j = 1, g%ny
        do i = 1, g%nx
          g%w(i,j) = (1 + g%kx(i+1,j) + g%kx(i,j) + g%ky(i,j+1) + g%ky(i,j)) * g%p(i,j) &
                   - g%kx(i+1,j) * g%p(i+1,j) - g%kx(i,j) * g%p(i-1,j) &
                   - g%ky(i,j+1) * g%p(i,j+1) - g%ky(i,j) * g%p(i,j-1)
          pw = pw + g%p(i,j) * g%w(i,j)
        end do
      end do
      alpha = rr / pw
      rr_new = 0
      do j = 1, g%ny
        do i = 1, g%nx
          g%u(i,j) = g%u(i,j) + alpha * g%p(i,j)
          g%r(i,j) = g%r(i,j) - alpha * g%w(i,j)
          rr_new = rr_new + g%r(i,j)**2
        end do
      end do
      if (sqrt(rr_new) < tolerance) exit
      g%p = g%r + (rr_new / rr) * g%p
      rr = rr_new
    end do
  end subroutine

end module

program conjugate_gradient
  use harness
  use conduction
  implicit none
  type(grid) :: g
  real(dp), allocatable :: b(:, :)
  integer :: rep
  real(dp) :: start

  g%nx = pick_size(24, 331, 1000)
  g%ny = pick_size(20, 293, 1000)
  allocate (b(g%nx, g%ny))
  allocate (g%u(0:g%nx+1, 0:g%ny+1), source=0.0_dp)
  allocate (g%kx, g%ky, g%r, g%p, g%w, source=g%u)
  call fill_random(b, size(b), 0.0_dp, 1.0_dp)
  call fill_random(g%kx, size(g%kx), 10.0_dp, 100.0_dp)
  call fill_random(g%ky, size(g%ky), 10.0_dp, 100.0_dp)

  start = now()
  do rep = 1, pick_size(500, 1, 1)
    call solve(g, b, pick_size(30, 101, 120), 1e-10_dp)
  end do
  call report_time(now() - start)

  call report_hash(g%u, size(g%u))
end program
