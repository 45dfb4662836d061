//! The bytes of a connection. Sizes are big-endian, and `*` is a message after its size as a varint.
//!
//! ```text
//! client = "HBas", version: 0, authentication: u8, size: u32, ConnectionHeader, call...
//! call   = size: u32, *RequestHeader, [*message], [cell block]
//! answer = size: u32, *ResponseHeader, [*message], [cell block]
//! ```
//!
//! Answers may come in any order. One with an exception has no message.

use std::io::{self, Read};

use bytes::{Buf, Bytes, BytesMut};
use howdah_store::{Error, Result};
use prost::Message;

use super::decoding::malformed;
use super::{CellBlockMeta, ConnectionHeader, Exception, RequestHeader, ResponseHeader};

/// The largest call or answer, and the most that a compressed cell block may hold. It is HBase's default.
pub const MAX_FRAME: usize = 256 << 20;

/// The largest connection header.
pub const MAX_HEADER: usize = 64 << 10;

/// What a client asks for with its first six bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preamble {
    /// Calls, with no authentication.
    Simple,
    /// Authentication by Kerberos, or by a token.
    Sasl,
    /// The cluster's ID, at once and as the answer to call -1. The connection ends there.
    Registry,
    /// The server's Kerberos principal, in the same way. Another preamble may follow.
    Security,
}

impl Preamble {
    /// The bytes of [`Simple`](Self::Simple).
    pub const SIMPLE: [u8; 6] = *b"HBas\0\x50";

    pub fn parse(bytes: [u8; 6]) -> Result<Self> {
        match &bytes {
            &Self::SIMPLE => Ok(Self::Simple),
            [b'H', b'B', b'a', b's', 0, _] => Ok(Self::Sasl),
            b"Regist" => Ok(Self::Registry),
            b"Securi" => Ok(Self::Security),
            _ => Err(Error::Invalid(format!("\"{}\" does not begin HBase's protocol", bytes.escape_ascii()))),
        }
    }
}

/// Takes a frame, without its size, off the front of `buffer`. `None` if it has not all arrived.
fn take_frame(buffer: &mut BytesMut, limit: usize) -> Result<Option<Bytes>> {
    let Some(size) = buffer.first_chunk().map(|size| u32::from_be_bytes(*size) as usize) else { return Ok(None) };
    if size > limit {
        return Err(Error::Invalid(format!("a frame may have {limit} bytes, and this has {size}")));
    }
    if buffer.len() - 4 < size {
        return Ok(None);
    }
    buffer.advance(4);
    Ok(Some(buffer.split_to(size).freeze()))
}

/// Reads frames from a blocking stream. Its memory follows the bytes that arrive, not the sizes that they claim, and
/// is used again once the frames have been dropped.
#[derive(Default)]
pub struct FrameReader {
    arrived: BytesMut,
    /// Initialised bytes that directly follow `arrived`.
    room: BytesMut,
}

impl FrameReader {
    const LEAST_ROOM: usize = 16 << 10;

    /// The next frame. One past the limit is `InvalidData`. After a time-out it can be called again.
    pub fn read(&mut self, input: &mut impl Read, limit: usize) -> io::Result<Bytes> {
        loop {
            let frame = take_frame(&mut self.arrived, limit);
            if let Some(frame) = frame.map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))? {
                return Ok(frame);
            }
            if self.room.is_empty() {
                self.make_room();
            }
            match input.read(&mut self.room) {
                Ok(0) => return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the connection was closed")),
                Ok(len) => self.arrived.unsplit(self.room.split_to(len)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn make_room(&mut self) {
        let len = self.arrived.len();
        let claimed = self.arrived.first_chunk().map_or(0, |size| u32::from_be_bytes(*size) as usize + 4);
        let more = claimed.saturating_sub(len).min(len.max(4 << 20)).max(Self::LEAST_ROOM);
        self.room = BytesMut::new();
        self.arrived.resize(len + more, 0);
        self.room = self.arrived.split_off(len);
    }
}

/// A call, as it arrived.
#[derive(Debug)]
pub struct Request {
    pub header: RequestHeader,
    pub message: Bytes,
    /// Still compressed, if the connection has a compressor.
    pub cells: Bytes,
}

impl Request {
    pub fn parse(mut frame: Bytes) -> Result<Self> {
        let header = RequestHeader::decode(take_delimited(&mut frame)?).map_err(malformed)?;
        let message = if header.has_message { take_delimited(&mut frame)? } else { Bytes::new() };
        Ok(Self { cells: cell_block(frame, header.cell_block)?, header, message })
    }
}

/// An answer, as it arrived.
#[derive(Debug)]
pub struct Response {
    pub call_id: u32,
    /// The message and the cell block.
    pub outcome: Result<(Bytes, Bytes), Exception>,
}

impl Response {
    pub fn parse(mut frame: Bytes) -> Result<Self> {
        let header = ResponseHeader::decode(take_delimited(&mut frame)?).map_err(malformed)?;
        let outcome = match header.exception {
            Some(exception) => Err(Exception::from(*exception)),
            None if frame.is_empty() => Ok(Default::default()),
            None => Ok((take_delimited(&mut frame)?, cell_block(frame, header.cell_block)?)),
        };
        Ok(Self { call_id: header.call_id, outcome })
    }
}

fn take_delimited(frame: &mut Bytes) -> Result<Bytes> {
    let size = prost::decode_length_delimiter(&mut *frame).map_err(malformed)?;
    if size > frame.len() {
        return Err(malformed("it ends after its frame"));
    }
    Ok(frame.split_to(size))
}

fn cell_block(rest: Bytes, meta: Option<CellBlockMeta>) -> Result<Bytes> {
    if rest.len() != meta.map_or(0, |meta| meta.length as usize) {
        return Err(malformed("its cell block does not end with its frame"));
    }
    Ok(rest)
}

/// Appends the preamble and the header with which a client begins.
pub fn write_connection_header(out: &mut Vec<u8>, header: &ConnectionHeader) {
    out.extend(Preamble::SIMPLE);
    out.extend((header.encoded_len() as u32).to_be_bytes());
    header.encode_raw(out);
}

/// Appends a call. It fills in what the header says of the message and the cells.
pub fn write_request(out: &mut Vec<u8>, header: RequestHeader, message: &impl Message, cells: &[u8]) {
    write(out, &RequestHeader { has_message: true, cell_block: meta(cells), ..header }, Some(message), cells);
}

/// Appends an answer.
pub fn write_response(out: &mut Vec<u8>, call_id: u32, message: &impl Message, cells: &[u8]) {
    write(out, &ResponseHeader { call_id, exception: None, cell_block: meta(cells) }, Some(message), cells);
}

/// Appends the answer that a call failed.
pub fn write_exception(out: &mut Vec<u8>, call_id: u32, exception: &Exception) {
    let header = ResponseHeader { call_id, exception: Some(Box::new(exception.into())), cell_block: None };
    write(out, &header, None::<&()>, &[]);
}

fn meta(cells: &[u8]) -> Option<CellBlockMeta> {
    (!cells.is_empty()).then_some(CellBlockMeta { length: cells.len() as u32 })
}

fn write(out: &mut Vec<u8>, header: &impl Message, message: Option<&impl Message>, cells: &[u8]) {
    let start = out.len();
    out.extend([0; 4]);
    write_delimited(out, header);
    if let Some(message) = message {
        write_delimited(out, message);
    }
    out.extend_from_slice(cells);
    let size = u32::try_from(out.len() - start - 4).unwrap_or(u32::MAX);
    out[start..start + 4].copy_from_slice(&size.to_be_bytes());
}

fn write_delimited(out: &mut Vec<u8>, message: &impl Message) {
    prost::encoding::encode_varint(message.encoded_len() as u64, out);
    message.encode_raw(out);
}
