//! The values of a message that has been found well-formed, read in place when they are asked for.

use std::marker::PhantomData;

use super::reader::{Layout, Reader};
use super::{Kind, Protocol};

type Cursor<'a> = Reader<&'a [u8]>;

/// A struct, or a call's arguments.
#[derive(Clone, Copy)]
pub struct Struct<'a> {
    message: &'a [u8],
    protocol: Protocol,
    layout: Layout,
}

/// The items of a list.
pub struct List<'a, T> {
    cursor: Cursor<'a>,
    left: usize,
    item: PhantomData<T>,
}

/// The entries of a map of strings.
pub struct Map<'a>(List<'a, &'a [u8]>);

/// What a field or an item can be read as.
pub trait Field<'a>: Sized {
    const KIND: Kind;

    fn read(cursor: &mut Cursor<'a>) -> Option<Self>;
}

impl<'a> Struct<'a> {
    pub(super) fn new(message: &'a [u8], protocol: Protocol, layout: Layout) -> Self {
        Self { message, protocol, layout }
    }

    /// A field. As in all of Thrift, one of another type counts as absent.
    #[inline]
    pub fn get<T: Field<'a>>(&self, id: usize) -> Option<T> {
        let (_, at) = self.layout[id].filter(|(kind, _)| *kind == T::KIND)?;
        T::read(&mut Reader { source: self.message, protocol: self.protocol, at: at as usize })
    }

    /// A boolean field.
    #[inline]
    pub fn flag(&self, id: usize) -> Option<bool> {
        self.layout[id].filter(|(kind, _)| *kind == Kind::Bool).map(|(_, value)| value != 0)
    }

    /// A string field, which is empty if it is absent.
    #[inline]
    pub fn bytes(&self, id: usize) -> &'a [u8] {
        self.get(id).unwrap_or_default()
    }

    /// A list field's items, of which there are none if it is absent.
    pub fn items<T: Field<'a>>(&self, id: usize) -> impl Iterator<Item = T> + use<'a, T> {
        self.get::<List<T>>(id).into_iter().flatten()
    }
}

impl<'a> Field<'a> for i32 {
    const KIND: Kind = Kind::I32;

    fn read(cursor: &mut Cursor) -> Option<Self> {
        cursor.i32().ok()
    }
}

impl<'a> Field<'a> for i64 {
    const KIND: Kind = Kind::I64;

    fn read(cursor: &mut Cursor) -> Option<Self> {
        cursor.i64().ok()
    }
}

impl<'a> Field<'a> for &'a [u8] {
    const KIND: Kind = Kind::Bytes;

    #[inline]
    fn read(cursor: &mut Cursor<'a>) -> Option<Self> {
        let place = cursor.bytes().ok()?;
        cursor.source.get(place)
    }
}

impl<'a> Field<'a> for Struct<'a> {
    const KIND: Kind = Kind::Struct;

    #[inline]
    fn read(cursor: &mut Cursor<'a>) -> Option<Self> {
        Some(Self::new(cursor.source, cursor.protocol, cursor.layout().ok()?))
    }
}

impl<'a, T> List<'a, T> {
    fn new(cursor: &Cursor<'a>, left: usize) -> Self {
        Self { cursor: Reader { ..*cursor }, left, item: PhantomData }
    }
}

impl<'a, T: Field<'a>> Field<'a> for List<'a, T> {
    const KIND: Kind = Kind::List;

    fn read(cursor: &mut Cursor<'a>) -> Option<Self> {
        let (kind, len) = cursor.list().ok()?;
        (kind == T::KIND || len == 0).then(|| Self::new(cursor, len))
    }
}

impl<'a, T: Field<'a>> Iterator for List<'a, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.left = self.left.checked_sub(1)?;
        T::read(&mut self.cursor)
    }
}

impl<'a> Field<'a> for Map<'a> {
    const KIND: Kind = Kind::Map;

    fn read(cursor: &mut Cursor<'a>) -> Option<Self> {
        let (kinds, len) = cursor.map().ok()?;
        (kinds == [Kind::Bytes; 2]).then(|| Self(List::new(cursor, 2 * len)))
    }
}

impl<'a> Iterator for Map<'a> {
    type Item = (&'a [u8], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().zip(self.0.next())
    }
}
