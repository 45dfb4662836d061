//! Encoding a message.

use super::{BINARY, COMPACT, FALSE, Kind, Protocol, TRUE};

/// Builds one message at a time.
pub struct Writer {
    bytes: Vec<u8>,
    protocol: Protocol,
    is_framed: bool,
    /// The id of the last field of the struct that is being written.
    last_id: u8,
}

impl Writer {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), protocol: Protocol::Binary, is_framed: false, last_id: 0 }
    }

    /// Starts a message, in place of any that has been begun. The fields of its one struct come next.
    pub fn begin(&mut self, protocol: Protocol, is_framed: bool, kind: u8, name: &[u8], sequence: i32) {
        (self.protocol, self.is_framed, self.last_id) = (protocol, is_framed, 0);
        self.bytes.clear();
        if is_framed {
            self.bytes.extend([0; 4]);
        }
        match protocol {
            Protocol::Binary => {
                self.bytes.extend([BINARY, 1, 0, kind]);
                self.bytes(name).i32(sequence);
            }
            Protocol::Compact => {
                self.bytes.extend([COMPACT, kind << 5 | 1]);
                self.varint(u64::from(sequence as u32));
                self.bytes(name);
            }
        }
    }

    /// Ends the message.
    pub fn finish(&mut self) -> &[u8] {
        self.bytes.push(0);
        if self.is_framed {
            let len = self.bytes.len() as u32 - 4;
            self.bytes[..4].copy_from_slice(&len.to_be_bytes());
        }
        &self.bytes
    }

    /// The size of the message so far.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Starts a field, whose value comes next.
    #[inline]
    pub fn field(&mut self, id: u8, kind: Kind) -> &mut Self {
        self.field_with_code(id, kind.code(self.protocol));
        self
    }

    #[inline]
    fn field_with_code(&mut self, id: u8, code: u8) {
        match (self.protocol, id.wrapping_sub(self.last_id)) {
            (Protocol::Binary, _) => self.bytes.extend([code, 0, id]),
            (Protocol::Compact, step @ 1..16) => self.bytes.push(step << 4 | code),
            (Protocol::Compact, _) => {
                self.bytes.push(code);
                self.zigzag(id.into());
            }
        }
        self.last_id = id;
    }

    /// A whole boolean field.
    pub fn flag(&mut self, id: u8, value: bool) -> &mut Self {
        match self.protocol {
            Protocol::Binary => self.field(id, Kind::Bool).byte(value.into()),
            Protocol::Compact => {
                self.field_with_code(id, if value { TRUE } else { FALSE });
                self
            }
        }
    }

    /// A boolean in a list or a map.
    pub fn bool(&mut self, value: bool) -> &mut Self {
        self.byte(if self.protocol == Protocol::Compact && !value { FALSE } else { value.into() })
    }

    pub fn byte(&mut self, value: u8) -> &mut Self {
        self.bytes.push(value);
        self
    }

    #[inline]
    pub fn i32(&mut self, value: i32) -> &mut Self {
        match self.protocol {
            Protocol::Binary => self.bytes.extend(value.to_be_bytes()),
            Protocol::Compact => self.zigzag(value.into()),
        }
        self
    }

    #[inline]
    pub fn i64(&mut self, value: i64) -> &mut Self {
        match self.protocol {
            Protocol::Binary => self.bytes.extend(value.to_be_bytes()),
            Protocol::Compact => self.zigzag(value),
        }
        self
    }

    #[inline]
    pub fn bytes(&mut self, value: &[u8]) -> &mut Self {
        self.joined([value])
    }

    /// One string, from its parts.
    #[inline]
    pub fn joined<const N: usize>(&mut self, parts: [&[u8]; N]) -> &mut Self {
        self.len(parts.iter().map(|part| part.len()).sum());
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        self
    }

    /// A struct with the fields that `fields` writes.
    #[inline]
    pub fn structure<T>(&mut self, fields: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.last_id);
        let result = fields(self);
        self.bytes.push(0);
        self.last_id = outer;
        result
    }

    /// Starts a list, whose items come next.
    #[inline]
    pub fn list(&mut self, kind: Kind, len: usize) -> &mut Self {
        let code = kind.code(self.protocol);
        match self.protocol {
            Protocol::Binary => self.byte(code).len(len),
            Protocol::Compact if len < 15 => self.bytes.push((len as u8) << 4 | code),
            Protocol::Compact => self.byte(0xf0 | code).len(len),
        }
        self
    }

    /// A list of as many items as `items` says that it has written.
    pub fn counted_list<E>(&mut self, kind: Kind, items: impl FnOnce(&mut Self) -> Result<usize, E>) -> Result<(), E> {
        let start = self.size();
        let body = self.list(kind, 0).size();
        let len = items(self)?;
        let end = self.size();
        let header = self.list(kind, len).bytes.split_off(end);
        self.bytes.splice(start..body, header);
        Ok(())
    }

    /// Starts a map with strings for keys. Keys and values come next, by turns.
    #[inline]
    pub fn map(&mut self, values: Kind, len: usize) -> &mut Self {
        let [keys, values] = [Kind::Bytes, values].map(|kind| kind.code(self.protocol));
        match self.protocol {
            Protocol::Binary => self.byte(keys).byte(values).len(len),
            Protocol::Compact => {
                self.len(len);
                self.bytes.extend((len > 0).then_some(keys << 4 | values));
            }
        }
        self
    }

    #[inline]
    fn len(&mut self, len: usize) {
        match self.protocol {
            Protocol::Binary => self.bytes.extend((len as u32).to_be_bytes()),
            Protocol::Compact => self.varint(len as u64),
        }
    }

    #[inline]
    fn zigzag(&mut self, value: i64) {
        self.varint((value << 1 ^ value >> 63) as u64);
    }

    #[inline]
    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }
}
