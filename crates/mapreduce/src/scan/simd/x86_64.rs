//! SSE2, which every x86-64 processor has and which inlines into a job's loop; AVX2 and AVX-512 for long scans.

use std::arch::asm;
use std::arch::x86_64::*;

use super::{Positions, collect_positions};

/// # Safety
/// The 16 bytes at `at` must be mapped.
#[inline(always)]
pub unsafe fn load(at: *const u8) -> u128 {
    let (low, high): (u64, u64);
    // SAFETY: the caller vouches for the addresses, and nothing is written.
    unsafe {
        asm!("mov {}, [{at}]", "mov {}, [{at} + 8]", out(reg) low, lateout(reg) high, at = in(reg) at,
            options(pure, readonly, nostack, preserves_flags));
    }
    u128::from(high) << 64 | u128::from(low)
}

/// # Safety
/// The 16 bytes at `at` must be mapped.
#[inline(always)]
pub unsafe fn mask16<const N: usize>(at: *const u8, set: [u8; N]) -> u64 {
    // SAFETY: the caller vouches for the addresses, and SSE2 is part of x86-64.
    unsafe {
        let vector: __m128i;
        asm!("movdqu {}, [{}]", lateout(xmm_reg) vector, in(reg) at, options(pure, readonly, nostack, preserves_flags));
        let mut found = _mm_setzero_si128();
        for byte in set {
            found = _mm_or_si128(found, _mm_cmpeq_epi8(vector, _mm_set1_epi8(byte as i8)));
        }
        u64::from(_mm_movemask_epi8(found) as u32)
    }
}

/// # Safety
/// The 64 bytes at `at` must be mapped.
#[inline(always)]
pub unsafe fn mask64<const N: usize>(at: *const u8, set: [u8; N]) -> u64 {
    // SAFETY: each quarter is within the caller's 64 bytes.
    let quarter = |offset: usize| unsafe { mask16(at.wrapping_add(offset), set) } << offset;
    quarter(0) | quarter(16) | quarter(32) | quarter(48)
}

#[inline(always)]
pub fn prefetch(address: *const u8) {
    // SAFETY: a prefetch never faults, and SSE is part of x86-64.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt")
}

pub fn has_avx512() -> bool {
    has_avx2() && is_x86_feature_detected!("avx512bw")
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
pub fn line_ends_avx2(bytes: &[u8], positions: &mut Positions) -> usize {
    collect_positions(bytes, positions, |block| {
        let half = |offset: usize| {
            // SAFETY: both halves are within the block.
            let vector = unsafe { _mm256_loadu_si256(block[offset..].as_ptr().cast()) };
            let is = |byte: u8| _mm256_cmpeq_epi8(vector, _mm256_set1_epi8(byte as i8));
            u64::from(_mm256_movemask_epi8(_mm256_or_si256(is(b'\n'), is(b'\r'))) as u32) << offset
        };
        half(0) | half(32)
    })
}

#[target_feature(enable = "avx512bw,bmi1,popcnt")]
pub fn line_ends_avx512(bytes: &[u8], positions: &mut Positions) -> usize {
    collect_positions(bytes, positions, |block| {
        // SAFETY: the block is one vector long.
        let vector = unsafe { _mm512_loadu_si512(block.as_ptr().cast()) };
        let is = |byte: u8| _mm512_cmpeq_epi8_mask(vector, _mm512_set1_epi8(byte as i8));
        is(b'\n') | is(b'\r')
    })
}
