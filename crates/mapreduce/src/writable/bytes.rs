//! `Text` and `BytesWritable`. They sort and hash alike, and differ in how they are serialised and printed.

use howdah_fs::sequence::vint;

use super::key_reader::{ESCAPED_ZERO, TEXT_END};
use super::{Key, KeyReader, Short, Writable};

/// Hadoop's `Text`. It is passed as `&[u8]`, and bytes that are not UTF-8 are kept as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(pub Vec<u8>);

/// Hadoop's `BytesWritable`. It is passed as `&[u8]` and printed in hexadecimal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes(pub Vec<u8>);

impl Writable for Text {
    type Ref<'a> = &'a [u8];
    const CLASS: Option<&'static str> = Some("org.apache.hadoop.io.Text");

    #[inline]
    fn view(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    fn own(value: &[u8]) -> Self {
        Self(value.to_vec())
    }

    #[inline]
    fn write(value: &[u8], out: &mut Vec<u8>) {
        vint::write(out, value.len() as i64);
        out.extend_from_slice(value);
    }

    #[inline]
    fn read<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
        let len = usize::try_from(vint::read(input)?).ok()?;
        input.split_off(..len)
    }

    #[inline]
    fn print(value: &[u8], out: &mut Vec<u8>) {
        out.extend_from_slice(value);
    }

    #[inline]
    fn size(value: &[u8]) -> usize {
        if value.len() < 128 {
            return 1 + value.len();
        }
        std::hint::cold_path();
        vint::size(value.len() as i64) + value.len()
    }

    #[inline]
    fn pack_short(value: &[u8]) -> Option<Short> {
        Short::from_array([value.len() as u8])?.join(Short::from_bytes(value)?)
    }
}

impl Writable for Bytes {
    type Ref<'a> = &'a [u8];
    const CLASS: Option<&'static str> = Some("org.apache.hadoop.io.BytesWritable");

    #[inline]
    fn view(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    fn own(value: &[u8]) -> Self {
        Self(value.to_vec())
    }

    #[inline]
    fn write(value: &[u8], out: &mut Vec<u8>) {
        i32::write(value.len() as i32, out);
        out.extend_from_slice(value);
    }

    #[inline]
    fn read<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
        let len = usize::try_from(i32::read(input)?).ok()?;
        input.split_off(..len)
    }

    fn print(value: &[u8], out: &mut Vec<u8>) {
        let digit = |n: u8| b"0123456789abcdef"[usize::from(n)];
        let spaced = value.iter().flat_map(|byte| [b' ', digit(byte >> 4), digit(byte & 15)]);
        out.extend(spaced.skip(1));
    }

    #[inline]
    fn size(value: &[u8]) -> usize {
        4 + value.len()
    }
}

macro_rules! byte_string_key {
    ($($name:ty),*) => {$(
        impl Key for $name {
            #[inline]
            fn encode(key: &[u8], out: &mut Vec<u8>) {
                encode(key, out);
            }

            #[inline]
            fn decode<'a>(input: &mut KeyReader<'a>) -> &'a [u8] {
                input.text()
            }

            #[inline]
            fn hash_code(key: &[u8]) -> i32 {
                hash_bytes(key)
            }

            #[inline]
            fn as_sorted_bytes<'a>(key: Self::Ref<'a>) -> Option<&'a [u8]> {
                Some(key)
            }

            #[inline]
            fn from_sorted_bytes(bytes: &[u8]) -> Option<&[u8]> {
                Some(bytes)
            }
        }
    )*};
}

byte_string_key!(Text, Bytes);

fn encode(mut text: &[u8], out: &mut Vec<u8>) {
    while let Some(zero) = memchr::memchr(0, text) {
        out.extend_from_slice(&text[..=zero]);
        out.push(ESCAPED_ZERO);
        text = &text[zero + 1..];
    }
    out.extend_from_slice(text);
    out.extend_from_slice(&[0, TEXT_END]);
}

/// `hash = 31 * hash + byte` over signed bytes, from 1. Taking eight at a time shortens the chain of multiplications.
fn hash_bytes(bytes: &[u8]) -> i32 {
    let extend = |hash: i32, bytes: &[u8]| {
        bytes.iter().fold(hash, |hash, &byte| hash.wrapping_mul(31).wrapping_add(i32::from(byte as i8)))
    };
    let (eights, rest) = bytes.as_chunks::<8>();
    let step = const { 31i32.wrapping_pow(8) };
    extend(eights.iter().fold(1, |hash, eight| hash.wrapping_mul(step).wrapping_add(extend(0, eight))), rest)
}
