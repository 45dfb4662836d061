//! The processor's vector instructions, behind safe functions.
//!
//! A *mask* has one bit for each of 64 bytes, the first byte lowest. Short slices are the common case here (a line,
//! a word), and copying one to a padded buffer costs more than scanning it. So they are read with whole-vector loads
//! that run past their end but stay within their page, which therefore cannot fault. Those loads are written in
//! assembly, since Rust has no such thing as a read past the end, and what lies past the end is always masked off.

/// No supported system has smaller pages.
const PAGE: usize = 4096;

/// How many bytes [`line_ends`] takes at a time.
pub const STRETCH: usize = 4096;

/// Room for a position for each byte of a stretch, and for the unused ones that are written after the last.
pub type Positions = [u16; STRETCH + 8];

/// Whether `len` bytes can be loaded from the start of `bytes`, whatever its length.
#[inline(always)]
fn loadable(bytes: &[u8], len: usize) -> bool {
    !bytes.is_empty() && bytes.as_ptr().addr() % PAGE <= PAGE - len
}

#[cold]
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut array = [0; N];
    let len = bytes.len().min(N);
    array[..len].copy_from_slice(&bytes[..len]);
    array
}

/// The first 16 bytes as a little-endian number, with zeros for those that are missing.
#[inline(always)]
pub fn load_padded(bytes: &[u8]) -> u128 {
    static KEPT: [u128; 17] = {
        let mut kept = [u128::MAX; 17];
        let mut len = 0;
        while len < 16 {
            kept[len] = (1 << (8 * len)) - 1;
            len += 1;
        }
        kept
    };
    if !loadable(bytes, 16) {
        return u128::from_le_bytes(padded(bytes));
    }
    // SAFETY: the 16 bytes lie in the page of the slice's first byte.
    (unsafe { arch::load(bytes.as_ptr()) }) & KEPT[bytes.len().min(16)]
}

/// The mask of those of the first 64 bytes that are in `set`. Bits past the end of `bytes` are set too.
#[inline(always)]
pub fn mask_or_end<const N: usize>(bytes: &[u8], set: [u8; N]) -> u64 {
    let len = bytes.len();
    let past_end = if len < 64 { u64::MAX << len } else { 0 };
    // SAFETY: the bytes that each call reads are in the slice, in the page of its first byte, or in the padded copy.
    let found = unsafe {
        if len <= 16 && loadable(bytes, 16) {
            arch::mask16(bytes.as_ptr(), set)
        } else if loadable(bytes, 64) || len >= 64 {
            arch::mask64(bytes.as_ptr(), set)
        } else {
            arch::mask64(padded::<64>(bytes).as_ptr(), set)
        }
    };
    found | past_end
}

/// Finds each CR and LF among the first [`STRETCH`] bytes, with the widest vectors that this processor has.
/// Returns how many there are.
pub fn line_ends(bytes: &[u8], positions: &mut Positions) -> usize {
    #[cfg(target_arch = "x86_64")]
    {
        if arch::has_avx512() {
            // SAFETY: the processor has the function's features.
            return unsafe { arch::line_ends_avx512(bytes, positions) };
        }
        if arch::has_avx2() {
            // SAFETY: as above.
            return unsafe { arch::line_ends_avx2(bytes, positions) };
        }
    }
    line_ends_baseline(bytes, positions)
}

fn line_ends_baseline(bytes: &[u8], positions: &mut Positions) -> usize {
    collect_positions(bytes, positions, |block| mask_or_end(block, *b"\n\r"))
}

/// Every implementation of [`line_ends`] that runs here.
#[cfg(test)]
pub fn line_end_finders() -> Vec<fn(&[u8], &mut Positions) -> usize> {
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_mut))]
    let mut finders: Vec<fn(&[u8], &mut Positions) -> usize> = vec![line_ends, line_ends_baseline];
    #[cfg(target_arch = "x86_64")]
    if arch::has_avx2() {
        // SAFETY: the processor has the function's features.
        finders.push(|bytes, positions| unsafe { arch::line_ends_avx2(bytes, positions) });
    }
    finders
}

/// Turns masks into positions. It writes eight at a time, used or not, so that few branches depend on the text.
#[inline(always)]
fn collect_positions(bytes: &[u8], positions: &mut Positions, mask_of: impl Fn(&[u8; 64]) -> u64) -> usize {
    let (blocks, tail) = bytes[..bytes.len().min(STRETCH)].as_chunks::<64>();
    let mut len = 0;
    let mut add = |base: usize, mut mask: u64| {
        let mut at = len;
        len += mask.count_ones() as usize;
        loop {
            for position in &mut positions[at..at + 8] {
                *position = (base as u32 + mask.trailing_zeros()) as u16;
                mask &= mask.wrapping_sub(1);
            }
            at += 8;
            if mask == 0 {
                break;
            }
        }
    };
    for (n, block) in blocks.iter().enumerate() {
        add(n * 64, mask_of(block));
    }
    if !tail.is_empty() {
        add(blocks.len() * 64, mask_of(&padded(tail)));
    }
    len
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    arch::prefetch(address.cast());
}

#[cfg(target_arch = "x86_64")]
#[path = "simd/x86_64.rs"]
mod arch;

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
#[path = "simd/aarch64.rs"]
mod arch;

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little"))))]
compile_error!("Howdah runs on x86-64 and 64-bit Arm");
