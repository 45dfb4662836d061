//! Keys and values that are made of others: tuples, and keys in decreasing order.

use super::{Key, KeyReader, Short, Writable};

/// A key that sorts from the greatest to the least. It is passed, written and partitioned as `K` is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Descending<K>(pub K);

impl<K: Writable> Writable for Descending<K> {
    type Ref<'a> = K::Ref<'a>;
    const CLASS: Option<&'static str> = K::CLASS;

    fn view(&self) -> K::Ref<'_> {
        self.0.view()
    }

    fn own(value: K::Ref<'_>) -> Self {
        Self(K::own(value))
    }

    fn write(value: K::Ref<'_>, out: &mut Vec<u8>) {
        K::write(value, out);
    }

    fn read<'a>(input: &mut &'a [u8]) -> Option<K::Ref<'a>> {
        K::read(input)
    }

    fn print(value: K::Ref<'_>, out: &mut Vec<u8>) {
        K::print(value, out);
    }

    fn size(value: K::Ref<'_>) -> usize {
        K::size(value)
    }
}

impl<K: Key> Key for Descending<K> {
    fn encode(key: K::Ref<'_>, out: &mut Vec<u8>) {
        let start = out.len();
        K::encode(key, out);
        out[start..].iter_mut().for_each(|byte| *byte = !*byte);
    }

    fn decode<'a>(input: &mut KeyReader<'a>) -> K::Ref<'a> {
        input.inverted(K::decode)
    }

    fn hash_code(key: K::Ref<'_>) -> i32 {
        K::hash_code(key)
    }
}

macro_rules! tuple {
    ($($field:ident $at:tt),*) => {
        impl<$($field: Writable),*> Writable for ($($field),*) {
            type Ref<'a> = ($($field::Ref<'a>),*);

            #[inline]
            fn view(&self) -> Self::Ref<'_> {
                ($(self.$at.view()),*)
            }

            #[inline]
            fn own(value: Self::Ref<'_>) -> Self {
                ($($field::own(value.$at)),*)
            }

            fn write(value: Self::Ref<'_>, out: &mut Vec<u8>) {
                $($field::write(value.$at, out);)*
            }

            fn read<'a>(input: &mut &'a [u8]) -> Option<Self::Ref<'a>> {
                Some(($($field::read(input)?),*))
            }

            fn print(value: Self::Ref<'_>, out: &mut Vec<u8>) {
                $($field::print(value.$at, out); out.push(b'\t');)*
                out.pop();
            }

            #[inline]
            fn size(value: Self::Ref<'_>) -> usize {
                0 $(+ $field::size(value.$at))*
            }

            #[inline]
            fn pack(value: Self::Ref<'_>, out: &mut Vec<u8>) {
                $($field::pack(value.$at, out);)*
            }

            #[inline]
            fn pack_short(value: Self::Ref<'_>) -> Option<Short> {
                [$($field::pack_short(value.$at)?),*].into_iter().try_fold(Short::default(), Short::join)
            }

            #[inline]
            fn unpack<'a>(input: &mut &'a [u8]) -> Option<Self::Ref<'a>> {
                Some(($($field::unpack(input)?),*))
            }
        }

        /// Tuples sort by their first field, then by the second, and so on.
        impl<$($field: Key),*> Key for ($($field),*) {
            #[inline]
            fn encode(key: Self::Ref<'_>, out: &mut Vec<u8>) {
                $($field::encode(key.$at, out);)*
            }

            #[inline]
            fn decode<'a>(input: &mut KeyReader<'a>) -> Self::Ref<'a> {
                ($($field::decode(input)),*)
            }

            #[inline]
            fn hash_code(key: Self::Ref<'_>) -> i32 {
                let fields = [$($field::hash_code(key.$at)),*];
                fields.into_iter().fold(1, |hash, field| hash.wrapping_mul(31).wrapping_add(field))
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
