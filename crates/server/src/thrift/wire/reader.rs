//! Walking over encoded values.

use std::io::{self, ErrorKind};
use std::ops::Range;

use super::{BINARY, COMPACT, Kind, Protocol, Struct, TRUE};
use crate::net::{Input, garbage};

/// How deep structs, lists and maps may nest. HBase's own calls need five levels.
const MAX_DEPTH: usize = 32;
const MAX_NAME: usize = 255;
/// No struct of HBase's has a field with a higher id.
const MAX_ID: usize = 10;

/// The bytes of a message, which may still be arriving.
pub trait Source {
    /// Its first `len` bytes at least.
    fn first(&mut self, len: usize) -> io::Result<&[u8]>;
}

impl Source for &[u8] {
    #[inline]
    fn first(&mut self, len: usize) -> io::Result<&[u8]> {
        if len <= self.len() { Ok(self) } else { Err(ErrorKind::InvalidData.into()) }
    }
}

impl Source for &mut Input {
    #[inline]
    fn first(&mut self, len: usize) -> io::Result<&[u8]> {
        self.peek(len)
    }
}

/// The kind of each field of a struct, by its id, and where its value begins.
pub type Layout = [Option<(Kind, u32)>; MAX_ID + 1];

pub struct Reader<S> {
    pub source: S,
    pub protocol: Protocol,
    pub at: usize,
}

/// A whole, well-formed message, by the places of its parts.
pub struct Envelope {
    pub protocol: Protocol,
    pub is_framed: bool,
    pub kind: u8,
    pub sequence: i32,
    pub name: Range<usize>,
    /// Its size, with any frame.
    pub len: usize,
    arguments: Layout,
}

impl Envelope {
    /// Waits for a message in either protocol, framed or not. Its first five bytes tell which.
    pub fn read(mut source: impl Source) -> io::Result<Self> {
        match *source.first(5)? {
            [a @ ..BINARY, b, c, d, BINARY | COMPACT | 0, ..] => {
                let len = 4 + u32::from_be_bytes([a, b, c, d]) as usize;
                let envelope = Self::read_at(&source.first(len)?[..len], 4).map_err(|cause| match cause.get_ref() {
                    None => garbage("a message is longer than its frame"),
                    Some(_) => cause,
                })?;
                Ok(Self { is_framed: true, len, ..envelope })
            }
            _ => Self::read_at(source, 0),
        }
    }

    fn read_at(mut source: impl Source, at: usize) -> io::Result<Self> {
        let protocol = if source.first(at + 1)?[at] == COMPACT { Protocol::Compact } else { Protocol::Binary };
        let mut reader = Reader { source, protocol, at };
        let (kind, sequence, name);
        match reader.array()? {
            [COMPACT, second] if second & 0x1f == 1 => {
                (kind, sequence, name) = (second >> 5, reader.varint()? as i32, reader.name()?);
            }
            [BINARY, 1] => (kind, name, sequence) = (reader.array::<2>()?[1], reader.name()?, reader.i32()?),
            [0, 0] => {
                reader.at = at;
                (name, [kind], sequence) = (reader.name()?, reader.array()?, reader.i32()?);
            }
            _ => return Err(garbage("it speaks neither Thrift's binary nor its compact protocol on plain TCP")),
        }
        let arguments = reader.layout()?;
        Ok(Self { protocol, is_framed: false, kind, sequence, name, len: reader.at, arguments })
    }

    /// The call's arguments, within the bytes that were read.
    pub fn arguments<'a>(&self, message: &'a [u8]) -> Struct<'a> {
        Struct::new(message, self.protocol, self.arguments)
    }
}

impl<S: Source> Reader<S> {
    #[inline]
    pub fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let (start, end) = (self.at, self.at + N);
        self.at = end;
        self.source.first(end)?[start..end].try_into().map_err(garbage)
    }

    #[inline]
    fn varint(&mut self) -> io::Result<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(garbage("a number has over ten bytes"))
    }

    #[inline]
    fn zigzag(&mut self) -> io::Result<i64> {
        self.varint().map(|value| (value >> 1) as i64 ^ -((value & 1) as i64))
    }

    #[inline]
    pub fn i32(&mut self) -> io::Result<i32> {
        match self.protocol {
            Protocol::Binary => self.array().map(i32::from_be_bytes),
            Protocol::Compact => self.zigzag().map(|value| value as i32),
        }
    }

    #[inline]
    pub fn i64(&mut self) -> io::Result<i64> {
        match self.protocol {
            Protocol::Binary => self.array().map(i64::from_be_bytes),
            Protocol::Compact => self.zigzag(),
        }
    }

    #[inline]
    fn len(&mut self) -> io::Result<usize> {
        let len = match self.protocol {
            Protocol::Binary => u32::from_be_bytes(self.array()?).into(),
            Protocol::Compact => self.varint()?,
        };
        if len <= i32::MAX as u64 { Ok(len as usize) } else { Err(garbage("a length is negative")) }
    }

    /// Where a string's bytes are.
    #[inline]
    pub fn bytes(&mut self) -> io::Result<Range<usize>> {
        let len = self.len()?;
        self.at += len;
        self.source.first(self.at)?;
        Ok(self.at - len..self.at)
    }

    fn name(&mut self) -> io::Result<Range<usize>> {
        let start = self.at;
        if self.len()? > MAX_NAME {
            return Err(garbage(format!("a method's name has over {MAX_NAME} bytes")));
        }
        self.at = start;
        self.bytes()
    }

    #[inline]
    fn kind(&self, code: u8) -> io::Result<Kind> {
        Kind::from_code(code, self.protocol).ok_or_else(|| garbage(format!("no type has the code {code}")))
    }

    /// The kind and number of the items of a list or a set.
    pub fn list(&mut self) -> io::Result<(Kind, usize)> {
        let [first] = self.array()?;
        match self.protocol {
            Protocol::Binary => Ok((self.kind(first)?, self.len()?)),
            Protocol::Compact if first >> 4 == 15 => Ok((self.kind(first & 15)?, self.len()?)),
            Protocol::Compact => Ok((self.kind(first & 15)?, usize::from(first >> 4))),
        }
    }

    /// The kinds of a map's keys and values, and its size.
    pub fn map(&mut self) -> io::Result<([Kind; 2], usize)> {
        let ([key, value], len) = match self.protocol {
            Protocol::Binary => (self.array()?, self.len()?),
            Protocol::Compact => match self.len()? {
                0 => ([0; 2], 0),
                len => (self.array().map(|[both]| [both >> 4, both & 15])?, len),
            },
        };
        if len == 0 { Ok(([Kind::Bytes; 2], 0)) } else { Ok(([self.kind(key)?, self.kind(value)?], len)) }
    }

    /// Walks over a struct, and notes where its fields are. A boolean has its value in place of that.
    #[inline]
    pub fn layout(&mut self) -> io::Result<Layout> {
        let mut layout = Layout::default();
        self.fields(MAX_DEPTH, |id, field| {
            if let Some(slot) = layout.get_mut(usize::from(id)) {
                *slot = Some(field);
            }
        })?;
        u32::try_from(self.at).map(|_| layout).map_err(|_| garbage("a message has over 4 GiB"))
    }

    #[inline]
    fn fields(&mut self, depth: usize, mut found: impl FnMut(u16, (Kind, u32))) -> io::Result<()> {
        let mut id: u16 = 0;
        loop {
            let [first] = self.array()?;
            let code;
            (id, code) = match self.protocol {
                _ if first == 0 => return Ok(()),
                Protocol::Binary => (u16::from_be_bytes(self.array()?), first),
                Protocol::Compact if first >> 4 == 0 => (self.zigzag()? as u16, first),
                Protocol::Compact => (id.wrapping_add(u16::from(first >> 4)), first & 15),
            };
            let (kind, start) = (self.kind(code)?, self.at as u32);
            let place = match (kind, self.protocol) {
                (Kind::Bool, Protocol::Compact) => u32::from(code == TRUE),
                (Kind::Bool, Protocol::Binary) => u32::from(self.array()? != [0]),
                (Kind::Bytes, _) => self.bytes().map(|_| start)?,
                _ => self.skip(kind, depth).map(|()| start)?,
            };
            found(id, (kind, place));
        }
    }

    /// Every value takes a byte at least, so the time is linear whatever lengths are announced.
    fn skip(&mut self, kind: Kind, depth: usize) -> io::Result<()> {
        let depth = depth.checked_sub(1).ok_or_else(|| garbage(format!("values nest over {MAX_DEPTH} deep")))?;
        match (kind, self.protocol) {
            (Kind::Bool | Kind::Byte, _) => self.array::<1>().map(drop),
            (Kind::I16 | Kind::I32 | Kind::I64, Protocol::Compact) => self.varint().map(drop),
            (Kind::I16, _) => self.array::<2>().map(drop),
            (Kind::I32, _) => self.array::<4>().map(drop),
            (Kind::I64 | Kind::Double, _) => self.array::<8>().map(drop),
            (Kind::Bytes, _) => self.bytes().map(drop),
            (Kind::Struct, _) => self.fields(depth, |_, _| {}),
            (Kind::List | Kind::Set, _) => {
                let (kind, len) = self.list()?;
                (0..len).try_for_each(|_| self.skip(kind, depth))
            }
            (Kind::Map, _) => {
                let (kinds, len) = self.map()?;
                (0..2 * len).try_for_each(|index| self.skip(kinds[index % 2], depth))
            }
        }
    }
}
