//! Reading one znode, in a session of its own. Numbers are big-endian, and `bytes` come after their size as an i32.
//!
//! ```text
//! each frame = size: i32, then one of
//! connect    = version: i32, last zxid: i64, time-out: i32, session: i64, password: bytes, read-only: bool
//! get data   = xid: i32, 4: i32, path: bytes, watch: bool
//! close      = xid: i32, -11: i32
//! answer     = xid: i32, zxid: i64, error: i32, [data: bytes, its status]
//! ```

use std::io::{self, Write};
use std::time::Duration;

use bytes::{Buf, BufMut, Bytes};

use super::connection::connect;
use crate::protocol::FrameReader;

/// Four times what ZooKeeper allows a znode.
const MAX_ANSWER: usize = 4 << 20;

const GET_DATA: i32 = 4;
const CLOSE: i32 = -11;

const NO_NODE: i32 = -101;
/// Those of a znode's ACL, of failed authentication, and of a server that takes only SASL.
const DENIED: [i32; 3] = [-102, -115, -124];

pub enum Znode {
    Found(Bytes),
    Missing,
    Forbidden,
}

pub fn read(server: &str, path: &str, timeout: Duration) -> io::Result<Znode> {
    let (mut stream, mut frames) = (connect(server, timeout, timeout)?, FrameReader::default());
    stream.write_all(&frame(|out| {
        out.put_bytes(0, 12);
        out.put_i32(10_000);
        out.put_i64(0);
        out.put_i32(16);
        out.put_bytes(0, 17);
    }))?;
    frames.read(&mut stream, MAX_ANSWER)?;
    stream.write_all(&frame(|out| {
        [1, GET_DATA, path.len() as i32].into_iter().for_each(|number| out.put_i32(number));
        out.put_slice(path.as_bytes());
        out.put_u8(0);
    }))?;
    let znode = parse(frames.read(&mut stream, MAX_ANSWER)?);
    // If this fails, the session expires by itself.
    let close = frame(|out| [2, CLOSE].into_iter().for_each(|number| out.put_i32(number)));
    let _ = stream.write_all(&close).and_then(|()| frames.read(&mut stream, MAX_ANSWER));
    znode
}

fn frame(fill: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = Vec::new();
    fill(&mut body);
    [&(body.len() as u32).to_be_bytes()[..], &body].concat()
}

fn parse(mut answer: Bytes) -> io::Result<Znode> {
    let (_xid, _zxid) = (answer.try_get_i32()?, answer.try_get_i64()?);
    match answer.try_get_i32()? {
        0 => match usize::try_from(answer.try_get_i32()?).unwrap_or(0) {
            size if size <= answer.len() => Ok(Znode::Found(answer.split_to(size))),
            _ => Err(io::Error::other("its answer is not ZooKeeper's")),
        },
        NO_NODE => Ok(Znode::Missing),
        error if DENIED.contains(&error) => Ok(Znode::Forbidden),
        error => Err(io::Error::other(format!("it answered with ZooKeeper's error {error}"))),
    }
}
