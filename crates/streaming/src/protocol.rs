//! How records pass through a program's standard input and output.
//!
//! | Protocol | A record is |
//! |---|---|
//! | `text` | a line: the key, a separator, the value |
//! | `keyonlytext` | a line, which is all key |
//! | `rawbytes` | the key and the value, each after its length in four bytes |
//! | `typedbytes` | two typed-bytes values |

use howdah_mapreduce::scan::{fields, lines};
use howdah_mapreduce::writable::Writable;
use howdah_mapreduce::{Bytes, Error, JobConf, Result};
use memchr::{memmem, memrchr2};

use crate::kind::{Kind, Kinds};
use crate::settings::Role;
use crate::typed_bytes;

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Text,
    KeyOnlyText,
    RawBytes,
    TypedBytes,
}

impl Protocol {
    pub fn of(conf: &JobConf, key: &str) -> Result<Self> {
        match conf.get_or(key, "text")?.to_ascii_lowercase().trim() {
            "text" => Ok(Self::Text),
            "keyonlytext" => Ok(Self::KeyOnlyText),
            "rawbytes" => Ok(Self::RawBytes),
            "typedbytes" => Ok(Self::TypedBytes),
            other => {
                Err(Error::refused(format!("{key} (-io) is `{other}`; use text, keyonlytext, rawbytes or typedbytes")))
            }
        }
    }

    /// The kinds of the records that a program writes in it.
    pub fn kinds(self) -> Kinds {
        match self {
            Self::Text => [Kind::Text, Kind::Text],
            Self::KeyOnlyText => [Kind::Text, Kind::null()],
            Self::RawBytes => [Kind::Bytes, Kind::Bytes],
            Self::TypedBytes => [Kind::Typed, Kind::Typed],
        }
    }
}

/// Writes records for a program to read.
pub struct Feeder {
    protocol: Protocol,
    kinds: Kinds,
    separator: Vec<u8>,
    pub omits_key: bool,
    scratch: Vec<u8>,
}

impl Feeder {
    /// `is_plain_text` is whether the records are lines with their offsets, which a mapper does not get by default.
    pub fn new(conf: &JobConf, role: Role, kinds: Kinds, is_plain_text: bool) -> Result<Self> {
        let [protocol, _] = role.protocols(conf)?;
        let separator = conf.get_or(&format!("stream.{}.input.field.separator", role.side()), "\t")?.into_bytes();
        let omits_key = role == Role::Mapper
            && protocol == Protocol::Text
            && conf.get_bool("stream.map.input.ignoreKey", is_plain_text)?;
        Ok(Self { protocol, kinds, separator, omits_key, scratch: Vec::new() })
    }

    #[inline(always)]
    pub fn write(&mut self, key: &[u8], value: &[u8], out: &mut Vec<u8>) -> Result<()> {
        if self.protocol != Protocol::Text {
            return self.write_unusual(key, value, out);
        }
        if !self.omits_key {
            write_text(&self.kinds[0], key, out)?;
            match self.separator[..] {
                [byte] => out.push(byte),
                _ => out.extend_from_slice(&self.separator),
            }
        }
        write_text(&self.kinds[1], value, out)?;
        out.push(b'\n');
        Ok(())
    }

    fn write_unusual(&mut self, key: &[u8], value: &[u8], out: &mut Vec<u8>) -> Result<()> {
        if self.protocol == Protocol::KeyOnlyText {
            return write_text(&self.kinds[0], key, out).map(|()| out.push(b'\n'));
        }
        for (kind, carried) in self.kinds.iter().zip([key, value]) {
            self.scratch.clear();
            kind.serialise(carried, &mut self.scratch);
            if self.protocol == Protocol::RawBytes {
                // Hadoop leaves the length of a Text in.
                Bytes::write(if *kind == Kind::Text { &self.scratch } else { carried }, out);
                continue;
            }
            typed_bytes::converter(kind.class())
                .and_then(|convert| convert(&self.scratch, out))
                .ok_or_else(|| kind.damaged())?;
        }
        Ok(())
    }
}

/// Hadoop sends any byte string as it is.
#[inline(always)]
fn write_text(kind: &Kind, carried: &[u8], out: &mut Vec<u8>) -> Result<()> {
    match kind {
        Kind::Other(_) => return kind.print(carried, out),
        _ => out.extend_from_slice(carried),
    }
    Ok(())
}

/// Takes what a program writes apart.
pub struct Splitter {
    protocol: Protocol,
    separator: memmem::Finder<'static>,
    key_fields: usize,
}

impl Splitter {
    pub fn new(conf: &JobConf, role: Role) -> Result<Self> {
        let ([_, protocol], side) = (role.protocols(conf)?, role.side());
        let key = format!("stream.{side}.output.field.separator");
        let separator = conf.get_or(&key, "\t")?;
        if separator.is_empty() {
            return Err(Error::refused(format!("{key} is empty; a shell needs $'\\t' for a tab")));
        }
        let key_fields = conf.get_int(&format!("stream.num.{side}.output.key.fields"), 1usize)?.max(1);
        Ok(Self { protocol, separator: memmem::Finder::new(&separator).into_owned(), key_fields })
    }

    /// Gives `each` the whole records at the start of `bytes`, and returns their length.
    #[inline(always)]
    pub fn split(&self, bytes: &[u8], is_all: bool, mut each: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<usize> {
        if let Protocol::RawBytes | Protocol::TypedBytes = self.protocol {
            return self.split_frames(bytes, is_all, each);
        }
        // An LF may yet follow a CR.
        let whole = || memrchr2(b'\n', b'\r', bytes.strip_suffix(b"\r").unwrap_or(bytes)).map_or(0, |end| end + 1);
        let len = if is_all { bytes.len() } else { whole() };
        for line in lines(&bytes[..len]) {
            let (key, value) = self.split_line(line);
            each(key, value)?;
        }
        Ok(len)
    }

    /// A line with too few separators is all key.
    #[inline(always)]
    fn split_line<'a>(&self, line: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        let separator = self.separator.needle();
        let key_len = match separator {
            _ if self.protocol == Protocol::KeyOnlyText => None,
            &[byte] if self.key_fields == 1 => fields(line, byte).next().map(<[u8]>::len),
            _ => self.separator.find_iter(line).nth(self.key_fields - 1),
        };
        let (key, rest) = line.split_at(key_len.unwrap_or(line.len()));
        (key, rest.get(separator.len()..).unwrap_or_default())
    }

    fn split_frames(
        &self,
        bytes: &[u8],
        is_all: bool,
        mut each: impl FnMut(&[u8], &[u8]) -> Result<()>,
    ) -> Result<usize> {
        let mut rest = bytes;
        while let Some((key, after_key)) = self.frame(rest)?
            && let Some((value, after_value)) = self.frame(after_key)?
        {
            each(key, value)?;
            rest = after_value;
        }
        if is_all && !rest.is_empty() {
            return Err(Error::new("its output ends in the middle of a record").showing("the record", rest));
        }
        Ok(bytes.len() - rest.len())
    }

    /// A key or a value, and what follows it.
    fn frame<'a>(&self, mut bytes: &'a [u8]) -> Result<Option<(&'a [u8], &'a [u8])>> {
        if self.protocol == Protocol::TypedBytes {
            return Ok(typed_bytes::frame_len(bytes)?.map(|len| bytes.split_at(len)));
        }
        if bytes.first().is_some_and(|&high| high >= 0x80) {
            return Err(Error::new("its output is not rawbytes: a length is negative").showing("the bytes", bytes));
        }
        Ok(Bytes::read(&mut bytes).map(|frame| (frame, bytes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn records(splitter: &Splitter, bytes: &[u8], mut step: impl FnMut() -> usize) -> Result<Vec<[Vec<u8>; 2]>> {
        let (mut records, mut start, mut end) = (Vec::new(), 0, 0);
        while end < bytes.len() {
            end = bytes.len().min(end + step());
            start += splitter.split(&bytes[start..end], end == bytes.len(), |key, value| {
                records.push([key.into(), value.into()]);
                Ok(())
            })?;
        }
        Ok(records)
    }

    #[test]
    fn a_key_is_the_first_fields() {
        let splitter = Splitter { protocol: Protocol::Text, separator: memmem::Finder::new("::"), key_fields: 2 };
        let expected = [["a::b", "c::d"], ["a::b", ""], ["a", ""], ["::", ":"]].map(|record| record.map(Vec::from));
        assert_eq!(records(&splitter, b"a::b::c::d\r\na::b\ra\n:::::", || 99).unwrap(), expected);
    }

    #[test]
    fn any_bytes_give_the_same_however_they_arrive() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let protocol =
                rng.choice([Protocol::Text, Protocol::KeyOnlyText, Protocol::RawBytes, Protocol::TypedBytes]).unwrap();
            let splitter = Splitter { protocol, separator: memmem::Finder::new("\t"), key_fields: rng.usize(1..3) };
            let bytes: Vec<u8> =
                (0..rng.usize(..30)).map(|_| *rng.choice(b"\0\0\0\0\0\0\x01\x02\x07\t\n\r\xff").unwrap()).collect();
            let (at_once, in_steps) =
                (records(&splitter, &bytes, || 99), records(&splitter, &bytes, || rng.usize(1..5)));
            assert_eq!(at_once.ok(), in_steps.ok(), "{}", bytes.escape_ascii());
        }
    }
}
