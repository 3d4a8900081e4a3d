! Two-electron integrals from atomic to molecular orbitals, one index at a time,
! and the second-order correlation energy from them.
include 'harness.inc'

module mp2
  use harness, only: dp
  implicit none

contains

  subroutine correlation_energy(n, nocc, ao, c, eps, mo, energy)
    integer, intent(in) :: n, nocc
    real(dp), intent(in) :: ao(n, n, n, n), c(n, n), eps(n)
    real(dp), intent(out) :: mo(n, n, n, n), energy
    real(dp), allocatable :: tmp(:, :, :, :)
    integer :: p, q, r, s, mu, i, j, a, b

    allocate (tmp(n, n, n, n))
    tmp = 0.0_dp
    do s = 1, n; do r = 1, n; do q = 1, n; do p = 1, n
      do mu = 1, n
        tmp(p, q, r, s) = tmp(p, q, r, s) + c(mu, p) * ao(mu, q, r, s)
      end do
    end do; end do; end do; end do

    mo = 0.0_dp
    do s = 1, n; do r = 1, n; do q = 1, n; do mu = 1, n
      do p = 1, n
        mo(p, q, r, s) = mo(p, q, r, s) + c(mu, q) * tmp(p, mu, r, s)
      end do
    end do; end do; end do; end do

    tmp = 0.0_dp
    do s = 1, n; do r = 1, n; do mu = 1, n
      tmp(:, :, r, s) = tmp(:, :, r, s) + c(mu, r) * mo(:, :, mu, s)
    end do; end do; end do

    mo = 0.0_dp
    do s = 1, n; do mu = 1, n
      mo(:, :, :, s) = mo(:, :, :, s) + c(mu, s) * tmp(:, :, :, mu)
    end do; end do

    energy = 0.0_dp
    do b = nocc + 1, n; do j = 1, nocc; do a = nocc + 1, n; do i = 1, nocc
      energy = energy + mo(i, a, j, b) * (2 * mo(i, a, j, b) - mo(i, b, j, a)) &
                      / (eps(i) + eps(j) - eps(a) - eps(b))
    end do; end do; end do; end do
  end subroutine

end module

program orbital_transform
  use harness
  use mp2
  implicit none
  real(dp), allocatable :: ao(:), mo(:), c(:), eps(:)
  integer :: n, nocc, rep
  real(dp) :: start, energy

  n = pick_size(7, 29, 52)
  nocc = n / 4
  allocate (ao(n**4), mo(n**4), c(n * n), eps(n), source=0.0_dp)
  call fill_random(ao, size(ao), -0.1_dp, 0.1_dp)
  call fill_random(c, size(c), -0.5_dp, 0.5_dp)
  call fill_random(eps, n, 0.1_dp, 2.0_dp)
  eps(:nocc) = -eps(:nocc)

  start = now()
  do rep = 1, pick_size(500, 1, 1)
    call correlation_energy(n, nocc, ao, c, eps, mo, energy)
  end do
  call report_time(now() - start)

  call report_hash(mo, size(mo))
  call report_hash([energy], 1)
end program
