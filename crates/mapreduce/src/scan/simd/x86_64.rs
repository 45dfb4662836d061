//! SSE2, which every x86-64 processor has and which inlines into a job's loop; AVX2 and AVX-512 for long scans.

use std::arch::asm;
use std::arch::x86_64::*;

use super::{Positions, collect_positions, write_positions};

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
    has_avx2() && is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi2")
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
pub fn positions_avx2(bytes: &[u8], set: [u8; 3], positions: &mut Positions) -> usize {
    let mask_of = |block: &[u8; 64]| {
        let half = |offset: usize| {
            // SAFETY: both halves are within the block.
            let vector = unsafe { _mm256_loadu_si256(block[offset..].as_ptr().cast()) };
            let is = |n: usize| _mm256_cmpeq_epi8(vector, _mm256_set1_epi8(set[n] as i8));
            u64::from(_mm256_movemask_epi8(_mm256_or_si256(_mm256_or_si256(is(0), is(1)), is(2))) as u32) << offset
        };
        half(0) | half(32)
    };
    collect_positions(bytes, positions, mask_of, write_positions)
}

#[target_feature(enable = "avx512bw,avx512vbmi2,bmi1,popcnt")]
pub fn positions_avx512(bytes: &[u8], set: [u8; 3], positions: &mut Positions) -> usize {
    // SAFETY: the array is one vector long.
    let load = |block: &[u8; 64]| unsafe { _mm512_loadu_si512(block.as_ptr().cast()) };
    let mask_of = |block: &[u8; 64]| {
        let is = |n: usize| _mm512_cmpeq_epi8_mask(load(block), _mm512_set1_epi8(set[n] as i8));
        is(0) | is(1) | is(2)
    };
    let counting = load(&std::array::from_fn(|n| n as u8));
    collect_positions(bytes, positions, mask_of, |mask, base, positions| {
        let chosen = _mm512_maskz_compress_epi8(mask, counting);
        let mut store = |at: usize, half: __m256i| {
            let wide = _mm512_add_epi16(_mm512_cvtepu8_epi16(half), _mm512_set1_epi16(base as i16));
            // SAFETY: the slice is one vector long.
            unsafe { _mm512_storeu_si512(positions[at..at + 32].as_mut_ptr().cast(), wide) }
        };
        store(0, _mm512_castsi512_si256(chosen));
        if mask.count_ones() > 32 {
            store(32, _mm512_extracti64x4_epi64::<1>(chosen));
        }
    })
}
