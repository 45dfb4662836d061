//! The processor's vector instructions, behind safe functions.
//!
//! A *mask* has one bit for each of 64 bytes, the first byte lowest. Short slices are the common case here (a line,
//! a word), and copying one to a padded buffer costs more than scanning it. So they are read with whole-vector loads
//! that run past their end but stay within their page, which therefore cannot fault. Those loads are written in
//! assembly, since Rust has no such thing as a read past the end, and what lies past the end is always masked off.

/// No supported system has smaller pages.
const PAGE: usize = 4096;

/// How many bytes [`positions`] takes at a time.
pub const STRETCH: usize = 4096;

/// Room for a position for each byte of a stretch, and for the unused ones that are written after the last.
pub type Positions = [u16; STRETCH + 32];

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
    load_start(bytes) & KEPT[bytes.len().min(16)]
}

/// The same with anything in place of the missing bytes, which the caller must drop.
#[inline(always)]
pub(super) fn load_start(bytes: &[u8]) -> u128 {
    if !loadable(bytes, 16) {
        return u128::from_le_bytes(padded(bytes));
    }
    // SAFETY: the 16 bytes lie in the page of the slice's first byte.
    unsafe { arch::load(bytes.as_ptr()) }
}

/// The mask of those of the first 64 bytes that are in `set`. Bits past the end of `bytes` are set too.
#[inline(always)]
pub fn mask_or_end<const N: usize>(bytes: &[u8], set: [u8; N]) -> u64 {
    let len = bytes.len();
    // SAFETY: the bytes that each call reads are in the slice, in the page of its first byte, or in the padded copy.
    unsafe {
        if (1..=16).contains(&len) && loadable(bytes, 16) {
            return arch::mask16(bytes.as_ptr(), set) | u64::MAX << len;
        }
        let copy;
        let start = if loadable(bytes, 64) || len >= 64 {
            bytes.as_ptr()
        } else {
            copy = padded::<64>(bytes);
            copy.as_ptr()
        };
        arch::mask64(start, set) | if len < 64 { u64::MAX << len } else { 0 }
    }
}

/// Finds each byte of `set` among the first [`STRETCH`] bytes, with the widest vectors that this processor has.
/// Returns how many there are.
pub fn positions(bytes: &[u8], set: [u8; 3], positions: &mut Positions) -> usize {
    #[cfg(target_arch = "x86_64")]
    {
        if arch::has_avx512() {
            // SAFETY: the processor has the function's features.
            return unsafe { arch::positions_avx512(bytes, set, positions) };
        }
        if arch::has_avx2() {
            // SAFETY: as above.
            return unsafe { arch::positions_avx2(bytes, set, positions) };
        }
    }
    positions_baseline(bytes, set, positions)
}

fn positions_baseline(bytes: &[u8], set: [u8; 3], positions: &mut Positions) -> usize {
    collect_positions(bytes, positions, |block| mask_or_end(block, set), write_positions)
}

#[cfg(test)]
type Finder = fn(&[u8], [u8; 3], &mut Positions) -> usize;

/// Every implementation of [`positions`] that runs here.
#[cfg(test)]
pub fn finders() -> Vec<Finder> {
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_mut))]
    let mut finders: Vec<Finder> = vec![positions, positions_baseline];
    #[cfg(target_arch = "x86_64")]
    if arch::has_avx2() {
        // SAFETY: the processor has the function's features.
        finders.push(|bytes, set, positions| unsafe { arch::positions_avx2(bytes, set, positions) });
    }
    finders
}

/// Takes the mask of each block, and has `write` put the positions of its bits, plus a base, at the start of a slice.
#[inline(always)]
fn collect_positions(
    bytes: &[u8],
    positions: &mut Positions,
    mask_of: impl Fn(&[u8; 64]) -> u64,
    write: impl Fn(u64, u16, &mut [u16]),
) -> usize {
    let (blocks, tail) = bytes[..bytes.len().min(STRETCH)].as_chunks::<64>();
    let mut len = 0;
    let mut add = |block: usize, mask: u64| {
        write(mask, 64 * block as u16, &mut positions[len..]);
        len += mask.count_ones() as usize;
    };
    for (n, block) in blocks.iter().enumerate() {
        add(n, mask_of(block));
    }
    if !tail.is_empty() {
        add(blocks.len(), mask_of(&padded(tail)) & !(u64::MAX << tail.len()));
    }
    len
}

/// Writes eight at a time, used or not, so that few branches depend on the text.
#[inline(always)]
fn write_positions(mut mask: u64, base: u16, positions: &mut [u16]) {
    for eight in positions.as_chunks_mut::<8>().0 {
        for position in eight {
            *position = base + mask.trailing_zeros() as u16;
            mask &= mask.wrapping_sub(1);
        }
        if mask == 0 {
            break;
        }
    }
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
