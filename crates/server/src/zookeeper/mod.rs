//! The few ZooKeeper reads by which clients find HBase.
//!
//! This is no ZooKeeper: nothing can be written, a session has no state, and a watch is accepted but never fires. The
//! nodes that clients watch do not change while the server runs.
//!
//! ```text
//! client = size, version, last zxid, timeout, session, password, [read-only]; then packets of: size, xid, kind, fields
//! server = size, version, timeout, session, password, [read-only];            then: size, xid, zxid, error, fields
//! ```

mod jute;
mod nodes;

use std::io;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use self::jute::{Fields, Record};
use self::nodes::Nodes;
use crate::net::{Connection, Handler, Input, garbage};
use crate::{Context, Result};

/// The longest request. ZooKeeper's own limit is for data, which none here may write.
const MAX_PACKET: usize = 64 << 10;

/// The number of the last change, of which there has been one.
const ZXID: i64 = 1;

mod kind {
    pub const EXISTS: i32 = 3;
    pub const GET_DATA: i32 = 4;
    pub const GET_CHILDREN: i32 = 8;
    pub const SYNC: i32 = 9;
    pub const PING: i32 = 11;
    pub const GET_CHILDREN_AND_STATUS: i32 = 12;
    pub const AUTHENTICATE: i32 = 100;
    pub const SET_WATCHES: i32 = 101;
    pub const SET_WATCHES_2: i32 = 105;
    pub const CLOSE: i32 = -11;
}

/// ZooKeeper's error codes.
enum Refusal {
    SystemError = -1,
    Unimplemented = -6,
    NoNode = -101,
}

/// Answers on ZooKeeper's port.
pub struct ZooKeeper {
    nodes: Nodes,
    started: i64,
    next_session: AtomicI64,
}

impl ZooKeeper {
    /// It names the context's ports, under `zookeeper.znode.parent`.
    pub fn new(context: &Context) -> Result<Self> {
        let started = context.started.as_millisecond();
        Ok(Self { nodes: Nodes::new(context)?, started, next_session: (started << 16 | 1).into() })
    }

    /// Any session may be resumed, even one from before a restart.
    fn connect(&self, mut request: Fields) -> io::Result<Record> {
        let (_version, _zxid, timeout, session) = (request.int()?, request.long()?, request.int()?, request.long()?);
        let _password = request.bytes()?;
        let session = if session == 0 { self.next_session.fetch_add(1, Relaxed) } else { session };
        let reply = Record::default().int(0).int(timeout.clamp(4_000, 90_000)).long(session).bytes(&[0; 16]);
        Ok(if request.0.is_empty() { reply } else { reply.raw(&[0]) })
    }

    fn read(&self, kind: i32, path: &str) -> Result<Record, Refusal> {
        let data = self.nodes.data(path).map_err(|_| Refusal::SystemError)?.ok_or(Refusal::NoNode)?;
        let children = self.nodes.children(path).map_err(|_| Refusal::SystemError)?;
        let list = || {
            children.iter().fold(Record::default().int(children.len() as i32), |list, name| list.bytes(name.as_bytes()))
        };
        let reply = match kind {
            kind::GET_CHILDREN => return Ok(list()),
            kind::GET_CHILDREN_AND_STATUS => list(),
            kind::GET_DATA => Record::default().bytes(&data),
            _ => Record::default(),
        };
        // Created and changed, as zxids and as times; three versions; the owner; the sizes; the children's last change.
        let reply = reply.long(ZXID).long(ZXID).long(self.started).long(self.started).int(0).int(0).int(0).long(0);
        Ok(reply.int(data.len() as i32).int(children.len() as i32).long(ZXID))
    }
}

impl Handler for ZooKeeper {
    fn serve(&self, Connection { input, output, .. }: &mut Connection) -> io::Result<()> {
        if !input.next_request()? {
            return Ok(());
        }
        // What scripts ask, to see whether it is up.
        if input.peek(4)?.starts_with(b"ruok") {
            return output.send(b"imok");
        }
        output.send(&self.connect(packet(input)?)?.packet())?;
        while input.next_request()? {
            let mut request = packet(input)?;
            let (xid, kind) = (request.int()?, request.int()?);
            let outcome = match kind {
                kind::EXISTS | kind::GET_DATA | kind::GET_CHILDREN | kind::GET_CHILDREN_AND_STATUS => {
                    self.read(kind, &String::from_utf8_lossy(request.bytes()?))
                }
                kind::SYNC => Ok(Record::default().bytes(request.bytes()?)),
                kind::PING | kind::AUTHENTICATE | kind::SET_WATCHES | kind::SET_WATCHES_2 | kind::CLOSE => {
                    Ok(Record::default())
                }
                _ => Err(Refusal::Unimplemented),
            };
            let reply = Record::default().int(xid).long(ZXID);
            let reply = match outcome {
                Ok(fields) => reply.int(0).raw(&fields.0),
                Err(refusal) => reply.int(refusal as i32),
            };
            output.send(&reply.packet())?;
            if kind == kind::CLOSE {
                break;
            }
        }
        Ok(())
    }
}

fn packet(input: &mut Input) -> io::Result<Fields<'_>> {
    match u32::from_be_bytes(input.take_array()?) as usize {
        size @ ..=MAX_PACKET => input.take(size).map(Fields),
        size => Err(garbage(format!("a ZooKeeper request may have {MAX_PACKET} bytes, and this has {size}"))),
    }
}
