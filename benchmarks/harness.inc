! harness.h for Fortran: include this file before the program's own units.
module harness
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
  implicit none
  private
  public :: dp, pick_size, fill_random, now, report_time, report_hash

  integer, parameter :: dp = real64
  integer(int64) :: state = 1

contains

  integer function pick_size(small, odd, large)
    integer, intent(in) :: small, odd, large
    character(len=8) :: word
    call get_command_argument(1, word)
    pick_size = large
    if (word == 'small') pick_size = small
    if (word == 'odd') pick_size = odd
  end function

  ! Values between low and high, in an array of any rank.
  subroutine fill_random(values, count, low, high)
    integer, intent(in) :: count
    real(dp), intent(out) :: values(count)
    real(dp), intent(in) :: low, high
    integer :: i
    do i = 1, count
      state = modulo(state * 48271, 2147483647_int64)
      values(i) = low + (high - low) * (real(state, dp) / 2.0_dp**31)
    end do
  end subroutine

  real(dp) function now()
    integer(int64) :: ticks, rate
    call system_clock(ticks, rate)
    now = real(ticks, dp) / real(rate, dp)
  end function

  subroutine report_time(seconds)
    real(dp), intent(in) :: seconds
    write (error_unit, '(a, f12.6)') 'time ', seconds
  end subroutine

  ! Modulo a prime, since Fortran's integers may not wrap.
  subroutine report_hash(values, count)
    integer, intent(in) :: count
    real(dp), intent(in) :: values(count)
    integer(int64), parameter :: prime = 2_int64**47 - 115
    integer(int64) :: hash, bits
    integer :: i
    hash = 1
    do i = 1, count
      bits = transfer(values(i), bits)
      hash = modulo(hash * 48271 + ibits(bits, 0, 32), prime)
      hash = modulo(hash * 48271 + ibits(bits, 32, 32), prime)
    end do
    print '(a, z16.16)', 'hash ', hash
  end subroutine

end module
