//! A few bytes in registers.

use crate::scan::simd::load_padded;

/// Up to 15 bytes. A record whose key and value are this short reaches the shuffle without a copy through memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Short {
    /// The first byte is the lowest, and zeros follow the last.
    bits: u128,
    len: usize,
}

impl Short {
    pub(crate) const MAX: usize = 15;

    /// These bytes, if they are few enough.
    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        if bytes.len() <= Self::MAX { Some(Self { bits: load_padded(bytes), len: bytes.len() }) } else { None }
    }

    /// The same for bytes that have just been computed.
    #[inline(always)]
    pub fn from_array<const N: usize>(bytes: [u8; N]) -> Option<Self> {
        let mut padded = [0; Self::MAX + 1];
        padded[..Self::MAX].get_mut(..N)?.copy_from_slice(&bytes);
        Some(Self { bits: u128::from_le_bytes(padded), len: N })
    }

    /// These bytes and then those, if together they are few enough.
    #[inline(always)]
    pub fn join(self, next: Self) -> Option<Self> {
        let len = self.len + next.len;
        (len <= Self::MAX).then(|| Self { bits: self.bits | next.bits << (8 * self.len), len })
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u128 {
        self.bits
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.len
    }
}
