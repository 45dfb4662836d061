//! Numbers, `bool` and `()`. Each is passed by value.

use howdah_fs::sequence::vint;

use super::{Key, KeyReader, Short, Writable, float_text, varint};

/// Hadoop's `VIntWritable`: an `i32` that is serialised in one to five bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VInt(pub i32);

/// Hadoop's `VLongWritable`: an `i64` that is serialised in one to nine bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VLong(pub i64);

/// The part of `Writable` that is the same for each type that is its own borrowed form.
macro_rules! by_value {
    ($class:literal) => {
        type Ref<'a> = Self;
        const CLASS: Option<&'static str> = Some(concat!("org.apache.hadoop.io.", $class));

        #[inline]
        fn view(&self) -> Self {
            *self
        }

        #[inline]
        fn own(value: Self) -> Self {
            value
        }

        #[inline]
        fn size(_: Self) -> usize {
            size_of::<Self>()
        }
    };
}

macro_rules! big_endian {
    () => {
        #[inline]
        fn write(value: Self, out: &mut Vec<u8>) {
            out.extend_from_slice(&value.to_be_bytes());
        }

        #[inline]
        fn read(input: &mut &[u8]) -> Option<Self> {
            take(input).map(Self::from_be_bytes)
        }
    };
}

macro_rules! integer {
    ($($int:ty => $class:literal),*) => {$(
        impl Writable for $int {
            by_value!($class);
            big_endian!();

            #[inline]
            fn print(value: Self, out: &mut Vec<u8>) {
                out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
            }

            #[inline]
            fn pack(value: Self, out: &mut Vec<u8>) {
                varint::write(zigzag(value.into()), |byte| out.push(byte));
            }

            #[inline]
            fn pack_short(value: Self) -> Option<Short> {
                let mut short = Some(Short::default());
                varint::write(zigzag(value.into()), |byte| short = short.and_then(|s| s.join(Short::from_array([byte])?)));
                short
            }

            #[inline]
            fn unpack(input: &mut &[u8]) -> Option<Self> {
                varint::read(input).map(|zigzag| ((zigzag >> 1) ^ (zigzag & 1).wrapping_neg()) as Self)
            }
        }

        impl Key for $int {
            #[inline]
            fn encode(key: Self, out: &mut Vec<u8>) {
                Self::write(key ^ Self::MIN, out);
            }

            #[inline]
            fn decode(input: &mut KeyReader) -> Self {
                Self::from_be_bytes(input.array()) ^ Self::MIN
            }

            #[inline]
            fn hash_code(key: Self) -> i32 {
                key as i32
            }
        }
    )*};
}

#[inline]
fn take<const N: usize>(input: &mut &[u8]) -> Option<[u8; N]> {
    let (bytes, rest) = input.split_first_chunk()?;
    *input = rest;
    Some(*bytes)
}

/// Numbers near zero, of either sign, become small.
#[inline]
fn zigzag(n: i64) -> u64 {
    ((n << 1) ^ (n >> 63)) as u64
}

integer!(i8 => "ByteWritable", i16 => "ShortWritable", i32 => "IntWritable", i64 => "LongWritable");

macro_rules! float {
    ($($float:ty => $class:literal, $bits:ty, $print:path;)*) => {$(
        impl Writable for $float {
            by_value!($class);
            big_endian!();

            #[inline]
            fn print(value: Self, out: &mut Vec<u8>) {
                $print(value, out);
            }

            #[inline]
            fn pack(value: Self, out: &mut Vec<u8>) {
                out.extend_from_slice(&value.to_le_bytes());
            }

            #[inline]
            fn pack_short(value: Self) -> Option<Short> {
                Short::from_array(value.to_le_bytes())
            }

            #[inline]
            fn unpack(input: &mut &[u8]) -> Option<Self> {
                take(input).map(Self::from_le_bytes)
            }
        }

        /// The order is Java's `compare`: -0.0 is below 0.0, and every NaN is one key above infinity.
        impl Key for $float {
            #[inline]
            fn encode(key: Self, out: &mut Vec<u8>) {
                let bits = if key.is_nan() { Self::NAN.abs() } else { key }.to_bits() as $bits;
                <$bits>::encode(if bits < 0 { bits ^ <$bits>::MAX } else { bits }, out);
            }

            #[inline]
            fn decode(input: &mut KeyReader) -> Self {
                let bits = <$bits>::decode(input);
                Self::from_bits(if bits < 0 { bits ^ <$bits>::MAX } else { bits } as _)
            }

            #[inline]
            fn hash_code(key: Self) -> i32 {
                if key.is_nan() { Self::NAN.abs() } else { key }.to_bits() as i32
            }
        }
    )*};
}

float! {
    f32 => "FloatWritable", i32, float_text::print_float;
    f64 => "DoubleWritable", i64, float_text::print_double;
}

macro_rules! variable_length {
    ($($name:ident($int:ty) => $class:literal),*) => {$(
        impl Writable for $name {
            type Ref<'a> = $int;
            const CLASS: Option<&'static str> = Some(concat!("org.apache.hadoop.io.", $class));

            fn view(&self) -> $int {
                self.0
            }

            fn own(value: $int) -> Self {
                Self(value)
            }

            #[inline]
            fn write(value: $int, out: &mut Vec<u8>) {
                vint::write(out, value.into());
            }

            #[inline]
            fn read(input: &mut &[u8]) -> Option<$int> {
                vint::read(input).filter(|&n| n as $int as i64 == n).map(|n| n as $int)
            }

            fn print(value: $int, out: &mut Vec<u8>) {
                <$int>::print(value, out);
            }

            #[inline]
            fn size(value: $int) -> usize {
                vint::size(value.into())
            }
        }

        impl Key for $name {
            fn encode(key: $int, out: &mut Vec<u8>) {
                <$int>::encode(key, out);
            }

            fn decode(input: &mut KeyReader) -> $int {
                <$int>::decode(input)
            }

            fn hash_code(key: $int) -> i32 {
                <$int>::hash_code(key)
            }
        }
    )*};
}

variable_length!(VInt(i32) => "VIntWritable", VLong(i64) => "VLongWritable");

impl Writable for bool {
    by_value!("BooleanWritable");

    fn write(value: Self, out: &mut Vec<u8>) {
        out.push(value.into());
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        input.split_off_first().map(|&byte| byte != 0)
    }

    fn print(value: Self, out: &mut Vec<u8>) {
        out.extend_from_slice(if value { b"true" } else { b"false" });
    }
}

impl Key for bool {
    fn encode(key: Self, out: &mut Vec<u8>) {
        Self::write(key, out);
    }

    fn decode(input: &mut KeyReader) -> Self {
        input.array() != [0]
    }

    fn hash_code(key: Self) -> i32 {
        i32::from(!key)
    }
}

impl Writable for () {
    by_value!("NullWritable");
    const IS_NULL: bool = true;

    #[inline]
    fn write((): Self, _: &mut Vec<u8>) {}

    #[inline]
    fn read(_: &mut &[u8]) -> Option<Self> {
        Some(())
    }

    #[inline]
    fn pack_short((): Self) -> Option<Short> {
        Some(Short::default())
    }

    fn print((): Self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"(null)");
    }
}

impl Key for () {
    fn encode((): Self, _: &mut Vec<u8>) {}

    fn decode(_: &mut KeyReader) {}

    fn hash_code((): Self) -> i32 {
        0
    }
}
