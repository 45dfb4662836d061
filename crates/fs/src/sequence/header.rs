//! The start of a SequenceFile.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io;

use super::frame::{Input, Stop};
use super::{invalid, vint};
use crate::ReadAt;
use crate::codec::Codec;

const MAGIC: &[u8; 3] = b"SEQ";
const VERSION: u8 = 6;

/// The longest header that is read.
const MAX_SIZE: usize = 16 << 20;

/// What is compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// Nothing.
    None,
    /// Each value by itself.
    Record(Codec),
    /// The keys, and the values, of many records together.
    Block(Codec),
}

/// What a file says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The Java class of the keys.
    pub key_class: String,
    /// The Java class of the values.
    pub value_class: String,
    /// What is compressed, and how.
    pub compression: Compression,
    /// The writer's own names and values.
    pub metadata: BTreeMap<Vec<u8>, Vec<u8>>,
    /// The marker by which a reader finds a record from the middle of the file.
    pub sync: [u8; 16],
}

impl Header {
    /// A header with no metadata. Its marker is random, since a value may itself hold a SequenceFile.
    pub fn new(key_class: &str, value_class: &str, compression: Compression) -> Self {
        let random = RandomState::new();
        let sync = (u128::from(random.hash_one(0)) << 64 | u128::from(random.hash_one(1))).to_be_bytes();
        Self { key_class: key_class.into(), value_class: value_class.into(), compression, metadata: [].into(), sync }
    }

    /// Appends the header to `out`.
    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(MAGIC);
        out.push(VERSION);
        vint::write_sized(out, self.key_class.as_bytes());
        vint::write_sized(out, self.value_class.as_bytes());
        out.push((self.compression != Compression::None).into());
        out.push(matches!(self.compression, Compression::Block(_)).into());
        if let Compression::Record(codec) | Compression::Block(codec) = self.compression {
            vint::write_sized(out, codec.class_name().as_bytes());
        }
        out.extend((self.metadata.len() as u32).to_be_bytes());
        for (name, value) in &self.metadata {
            vint::write_sized(out, name);
            vint::write_sized(out, value);
        }
        out.extend(self.sync);
    }

    /// Reads the header of `file`, and returns it with its size.
    pub fn read(file: &dyn ReadAt) -> io::Result<(Self, u64)> {
        let available = file.size().min(MAX_SIZE as u64) as usize;
        let mut bytes = vec![0; available.min(1024)];
        loop {
            file.read_exact_at(&mut bytes, 0)?;
            if !bytes.starts_with(MAGIC) {
                return Err(invalid("not a SequenceFile: it does not begin with SEQ"));
            }
            let mut input = Input(&bytes[MAGIC.len()..]);
            match Self::parse(&mut input) {
                Ok(header) => return Ok((header, (bytes.len() - input.0.len()) as u64)),
                Err(Stop::Invalid(error)) => return Err(error),
                Err(Stop::Short(_)) if bytes.len() < available => bytes.resize(available.min(bytes.len() * 8), 0),
                Err(Stop::Short(_)) if available == MAX_SIZE => {
                    return Err(invalid(format!("the SequenceFile's header is past the limit of {MAX_SIZE} bytes")));
                }
                Err(Stop::Short(_)) => {
                    let message = format!("the SequenceFile is cut short in its header, at byte {available}");
                    return Err(io::Error::new(io::ErrorKind::UnexpectedEof, message));
                }
            }
        }
    }

    fn parse(input: &mut Input<'_>) -> Result<Self, Stop> {
        let [version] = input.array()?;
        if version != VERSION {
            let message = format!("version {version} of SequenceFile is not supported, only version {VERSION}");
            return Err(io::Error::new(io::ErrorKind::Unsupported, message).into());
        }
        let (key_class, value_class) = (class(input)?, class(input)?);
        let compression = match input.array()? {
            [0, 0] => Compression::None,
            [1, 0] => Compression::Record(Codec::from_name(&class(input)?)?),
            [1, 1] => Compression::Block(Codec::from_name(&class(input)?)?),
            _ => return Err(invalid("the SequenceFile is damaged: its kind of compression is unknown").into()),
        };
        let mut metadata = BTreeMap::new();
        for _ in 0..input.fixed_size()? {
            metadata.insert(text(input)?.to_vec(), text(input)?.to_vec());
        }
        Ok(Self { key_class, value_class, compression, metadata, sync: input.array()? })
    }
}

fn text<'a>(input: &mut Input<'a>) -> Result<&'a [u8], Stop> {
    let size = input.variable_size()?;
    input.bytes(size)
}

fn class(input: &mut Input<'_>) -> Result<String, Stop> {
    Ok(String::from_utf8_lossy(text(input)?).into_owned())
}
