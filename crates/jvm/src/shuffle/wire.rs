//! The framing of a connection.
//!
//! ```text
//! frame     its length in four bytes, big-endian, and its bytes
//! message   a frame of texts, each of which is framed likewise
//! records   a frame for each batch, and then an empty one
//! reply     a message: `ok` and the results, or `error` and why
//! ```

use std::io::{self, BufReader, IoSlice, Read, Write};
use std::net::TcpStream;
use std::str::FromStr;

use howdah_mapreduce::{Error, Result};

/// The longest message. A job's counters are the most that one holds.
const MESSAGE_LIMIT: usize = 64 << 20;

/// The longest batch, which is Java's longest array.
const BATCH_LIMIT: usize = i32::MAX as usize;

pub struct Wire {
    stream: BufReader<TcpStream>,
    frame: Vec<u8>,
}

/// The texts of a message that have not been taken yet.
pub struct Message(std::vec::IntoIter<String>);

impl Wire {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self { stream: BufReader::with_capacity(512, stream), frame: Vec::new() })
    }

    /// Memory is taken as the bytes come, and not on the word of the length.
    fn frame(&mut self, limit: usize) -> Result<&[u8]> {
        let mut len = [0; 4];
        self.stream.read_exact(&mut len)?;
        let len = u32::from_be_bytes(len) as usize;
        if len > limit {
            return Err(malformed());
        }
        let mut filled = 0;
        while filled < len {
            let end = len.min((2 * filled).max(1 << 20));
            self.frame.resize(self.frame.len().max(end), 0);
            self.stream.read_exact(&mut self.frame[filled..end])?;
            filled = end;
        }
        Ok(&self.frame[..len])
    }

    pub fn message(&mut self) -> Result<Message> {
        Message::parse(self.frame(MESSAGE_LIMIT)?).ok_or_else(malformed)
    }

    /// Hands each batch to `take`. After its first error the rest are skipped, so that the sender gets to hear of it.
    pub fn receive_records(&mut self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut result = Ok(());
        loop {
            match self.frame(BATCH_LIMIT)? {
                [] => return result,
                batch => result = result.and_then(|()| take(batch)),
            }
        }
    }

    pub fn send_frame(&mut self, bytes: &[u8]) -> Result<()> {
        let len = i32::try_from(bytes.len())?.to_be_bytes();
        let mut parts = &mut [IoSlice::new(&len), IoSlice::new(bytes)][..];
        while !parts.is_empty() {
            match self.stream.get_mut().write_vectored(parts) {
                Ok(written) => IoSlice::advance_slices(&mut parts, written),
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(())
    }

    pub fn send_message(&mut self, texts: &[impl AsRef<str>]) -> Result<()> {
        let framed = |text: &str| [&(text.len() as u32).to_be_bytes(), text.as_bytes()].concat();
        self.send_frame(&texts.iter().flat_map(|text| framed(text.as_ref())).collect::<Vec<u8>>())
    }

    pub fn reply(&mut self, result: Result<Vec<String>>) -> Result<()> {
        match result {
            Ok(texts) => self.send_message(&[vec!["ok".into()], texts].concat()),
            Err(error) => self.send_message(&["error", &error.to_string()]),
        }
    }
}

impl Message {
    pub fn parse(mut bytes: &[u8]) -> Option<Self> {
        let mut texts = Vec::new();
        while !bytes.is_empty() {
            let len = u32::from_be_bytes(bytes.split_off(..4)?.try_into().ok()?);
            texts.push(String::from_utf8_lossy(bytes.split_off(..len as usize)?).into_owned());
        }
        Some(Self(texts.into_iter()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    pub fn text(&mut self) -> Result<String> {
        self.0.next().ok_or_else(malformed)
    }

    pub fn value<T: FromStr>(&mut self) -> Result<T> {
        self.text()?.parse().map_err(|_| malformed())
    }
}

pub fn malformed() -> Error {
    Error::new("the job runner and `howdah` do not understand each other; put a new `hadoop classpath` in place")
}
