//! The types of keys and values, and how each is stored, ordered and printed.
//!
//! | Rust | Passed as | Hadoop |
//! |---|---|---|
//! | [`Text`] | `&[u8]` | `Text` |
//! | [`Bytes`] | `&[u8]` | `BytesWritable` |
//! | `i8`, `i16`, `i32`, `i64` | itself | `ByteWritable`, `ShortWritable`, `IntWritable`, `LongWritable` |
//! | [`VInt`], [`VLong`] | `i32`, `i64` | `VIntWritable`, `VLongWritable` |
//! | `f32`, `f64`, `bool` | itself | `FloatWritable`, `DoubleWritable`, `BooleanWritable` |
//! | `()` | itself | `NullWritable` |
//! | tuples of two to four | a tuple | a composite key or value, printed with tabs between its fields |
//! | [`Descending<K>`] | as `K` | `K` with a decreasing comparator |

mod bytes;
mod composite;
mod float_text;
mod key_reader;
mod numbers;
mod short;
pub(crate) mod varint;

use std::any::type_name;

pub use bytes::{Bytes, Text};
pub use composite::Descending;
pub use key_reader::KeyReader;
pub use numbers::{VInt, VLong};
pub use short::Short;

use crate::{Error, Result};

/// How a `T` is passed to and from a job's code: `&[u8]` for [`Text`], and the number itself for a number.
pub type Ref<'a, T> = <T as Writable>::Ref<'a>;

/// A type that can be a value. The type itself owns its data; records pass through a job in the borrowed form.
pub trait Writable: Default + Send + Sync + 'static {
    /// The borrowed form.
    type Ref<'a>: Copy;

    /// The Java class with the same serialised form, which a SequenceFile names in its header.
    const CLASS: Option<&'static str> = None;

    /// Whether this is `NullWritable`, which text output leaves out along with its tab.
    const IS_NULL: bool = false;

    /// Borrows the value.
    fn view(&self) -> Self::Ref<'_>;

    /// Copies a borrowed value.
    fn own(value: Self::Ref<'_>) -> Self;

    /// Appends the serialised form, as Java's `write`.
    fn write(value: Self::Ref<'_>, out: &mut Vec<u8>);

    /// Takes one value off the front of `input`, as Java's `readFields`. `None` if the bytes are not one.
    fn read<'a>(input: &mut &'a [u8]) -> Option<Self::Ref<'a>>;

    /// Appends the text form, as Java's `toString`.
    fn print(value: Self::Ref<'_>, out: &mut Vec<u8>);

    /// The length of the serialised form.
    fn size(value: Self::Ref<'_>) -> usize;

    /// Appends the form that the shuffle carries, which may be smaller than the serialised one.
    #[inline]
    fn pack(value: Self::Ref<'_>, out: &mut Vec<u8>) {
        Self::write(value, out);
    }

    /// What [`pack`](Self::pack) would append, if that is short and quick to compute. `None` is always right.
    #[inline]
    fn pack_short(_value: Self::Ref<'_>) -> Option<Short> {
        None
    }

    /// Undoes [`pack`](Self::pack).
    #[inline]
    fn unpack<'a>(input: &mut &'a [u8]) -> Option<Self::Ref<'a>> {
        Self::read(input)
    }
}

/// A type that can be a key: it has an encoding whose byte order is the keys' order.
pub trait Key: Writable {
    /// Appends the ordered encoding. No key's encoding may be the start of another's.
    fn encode(key: Self::Ref<'_>, out: &mut Vec<u8>);

    /// Undoes [`encode`](Self::encode).
    fn decode<'a>(input: &mut KeyReader<'a>) -> Self::Ref<'a>;

    /// Java's `hashCode`, which picks the key's reducer.
    fn hash_code(key: Self::Ref<'_>) -> i32;

    /// The key's own bytes, if they already sort as the key does. A key that stands alone then needs no encoding.
    #[inline]
    fn as_sorted_bytes<'a>(_key: Self::Ref<'a>) -> Option<&'a [u8]> {
        None
    }

    /// Undoes [`as_sorted_bytes`](Self::as_sorted_bytes).
    #[inline]
    fn from_sorted_bytes(_bytes: &[u8]) -> Option<Self::Ref<'_>> {
        None
    }
}

/// Reads a whole key as the shuffle holds it. `scratch` takes any text that has to be unescaped.
#[inline]
pub(crate) fn decode_key<'a, K: Key>(bytes: &'a [u8], scratch: &'a mut Vec<u8>) -> Ref<'a, K> {
    K::from_sorted_bytes(bytes).unwrap_or_else(|| K::decode(&mut KeyReader::new(bytes, scratch)))
}

/// Takes one packed value off the front of `input`.
#[inline]
pub(crate) fn unpack<'a, V: Writable>(input: &mut &'a [u8]) -> Result<Ref<'a, V>> {
    V::unpack(input).ok_or_else(unreadable::<V>)
}

#[cold]
pub(crate) fn unreadable<V>() -> Error {
    Error::new(format!("`{}` cannot read back what it wrote; check its `Writable` implementation", type_name::<V>()))
}

/// Reads a value that fills `bytes` exactly.
#[inline]
pub(crate) fn read_whole<W: Writable>(mut bytes: &[u8]) -> Option<Ref<'_, W>> {
    W::read(&mut bytes).filter(|_| bytes.is_empty())
}

/// A value's text form.
pub(crate) fn printed<W: Writable>(value: Ref<'_, W>) -> Vec<u8> {
    let mut text = Vec::new();
    W::print(value, &mut text);
    text
}

/// Appends the text form of a serialised value. `None` if the bytes are not such a value.
pub type Printer = fn(&[u8], &mut Vec<u8>) -> Option<()>;

/// The printer for one of the Java classes in the table above.
pub fn printer(class: &str) -> Option<Printer> {
    fn of<W: Writable>() -> (Option<&'static str>, Printer) {
        (W::CLASS, |bytes, out| read_whole::<W>(bytes).map(|value| W::print(value, out)))
    }
    let numbers = [of::<i8>(), of::<i16>(), of::<i32>(), of::<i64>(), of::<f32>(), of::<f64>()];
    let others = [of::<Text>(), of::<Bytes>(), of::<VInt>(), of::<VLong>(), of::<bool>(), of::<()>()];
    numbers.into_iter().chain(others).find(|(name, _)| *name == Some(class)).map(|(_, printer)| printer)
}
