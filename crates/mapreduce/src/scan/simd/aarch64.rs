//! NEON, which every 64-bit Arm processor has.

use std::arch::aarch64::*;
use std::arch::asm;

/// # Safety
/// The 16 bytes at `at` must be mapped.
#[inline(always)]
pub unsafe fn load(at: *const u8) -> u128 {
    let (low, high): (u64, u64);
    // SAFETY: the caller vouches for the addresses, and nothing is written.
    unsafe {
        asm!("ldp {}, {}, [{}]", out(reg) low, out(reg) high, in(reg) at,
            options(pure, readonly, nostack, preserves_flags));
    }
    u128::from(high) << 64 | u128::from(low)
}

/// For each of 16 bytes that is in `set`, the bit that it has in its byte of the mask. Adding neighbours three times
/// then gathers the mask.
///
/// # Safety
/// The 16 bytes at `at` must be mapped.
#[inline(always)]
unsafe fn bits<const N: usize>(at: *const u8, set: [u8; N]) -> uint8x16_t {
    // SAFETY: the caller vouches for the addresses, and NEON is part of the architecture.
    unsafe {
        let vector: uint8x16_t;
        asm!("ldr {:q}, [{}]", lateout(vreg) vector, in(reg) at, options(pure, readonly, nostack, preserves_flags));
        let mut found = vdupq_n_u8(0);
        for byte in set {
            found = vorrq_u8(found, vceqq_u8(vector, vdupq_n_u8(byte)));
        }
        vandq_u8(found, vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201)))
    }
}

#[inline(always)]
fn gather([a, b, c, d]: [uint8x16_t; 4]) -> u64 {
    // SAFETY: NEON is part of the architecture.
    unsafe {
        let sums = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
        vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)))
    }
}

/// # Safety
/// The 16 bytes at `at` must be mapped.
#[inline(always)]
pub unsafe fn mask16<const N: usize>(at: *const u8, set: [u8; N]) -> u64 {
    // SAFETY: the caller vouches for the addresses.
    gather([unsafe { bits(at, set) }; 4]) & 0xffff
}

/// # Safety
/// The 64 bytes at `at` must be mapped.
#[inline(always)]
pub unsafe fn mask64<const N: usize>(at: *const u8, set: [u8; N]) -> u64 {
    // SAFETY: each quarter is within the caller's 64 bytes.
    let quarter = |offset: usize| unsafe { bits(at.wrapping_add(offset), set) };
    gather([quarter(0), quarter(16), quarter(32), quarter(48)])
}

#[inline(always)]
pub fn prefetch(address: *const u8) {
    // SAFETY: a prefetch never faults.
    unsafe { asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags)) }
}
