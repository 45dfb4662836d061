//! HBase's Thrift 1 service, which happybase speaks.
//!
//! | Module | Its job |
//! |---|---|
//! | `wire` | Both encodings, framed or not. Each message shows which it has, and the reply has the same |
//! | `methods` | Each method's name, the ids of its arguments, and the exceptions that it declares |
//! | `admin`, `reads`, `writes`, `scans` | What the methods do |
//! | `scanners` | The open scanners and their leases |

mod admin;
mod call;
mod fault;
mod methods;
mod reads;
mod results;
mod scanners;
mod scans;
#[cfg(test)]
mod tests;
mod wire;
mod writes;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use howdah_store::Row;

use self::call::Call;
use self::fault::Fault;
use self::scanners::{Owner, Scanners};
use self::wire::{CALL, EXCEPTION, Envelope, REPLY, Writer};
use crate::net::{Connection, Handler, garbage};
use crate::{Context, Result, Service};

/// The memory of a longer reply is not kept for the next, which may be days away.
const KEPT: usize = 64 << 10;

pub struct Thrift {
    context: Arc<Context>,
    scanners: Scanners,
    is_read_only: bool,
}

/// What a connection keeps from one call to the next.
struct Session<'a> {
    owner: Owner<'a>,
    row: Row,
    reply: Writer,
}

impl Thrift {
    pub fn new(context: Arc<Context>) -> Result<Self> {
        let lease = Duration::from_millis(context.conf.get_int("hbase.client.scanner.timeout.period", 60_000)?);
        let is_read_only = context.conf.get_bool("hbase.thrift.readonly", false)?;
        Ok(Self { context, scanners: Scanners::new(lease), is_read_only })
    }

    fn session(&self) -> Session<'_> {
        Session { owner: self.scanners.owner(), row: Row::new(), reply: Writer::new() }
    }

    /// Carries out a call, and leaves its reply in the session.
    fn answer(&self, envelope: &Envelope, message: &[u8], Session { owner, row, reply }: &mut Session) {
        let (began, name) = (Instant::now(), &message[envelope.name.clone()]);
        let begin = |reply: &mut Writer, kind| {
            reply.begin(envelope.protocol, envelope.is_framed, kind, name, envelope.sequence);
        };
        begin(reply, REPLY);
        let method = methods::find(name);
        let result = match method {
            None => Err(Fault::UnknownMethod(name.escape_ascii().to_string())),
            Some(method) if method.writes && self.is_read_only => Err(Fault::read_only()),
            Some(method) => {
                let arguments = envelope.arguments(message);
                (method.run)(&mut Call { context: &self.context, arguments, reply, row, owner })
            }
        };
        if let Err(fault) = &result {
            let field = method.and_then(|method| fault.field().filter(|&field| field <= method.exceptions));
            begin(reply, if field.is_some() { REPLY } else { EXCEPTION });
            fault.write(field, reply);
        }
        let name = method.map_or("unknown", |method| method.name);
        self.context.metrics.record(Service::Thrift, name, began.elapsed(), result.is_ok());
    }
}

impl Handler for Thrift {
    fn serve(&self, Connection { input, output, .. }: &mut Connection) -> io::Result<()> {
        let mut session = self.session();
        while input.next_request()? {
            let envelope = Envelope::read(&mut *input)?;
            if envelope.kind != CALL {
                return Err(garbage("a message is not a call"));
            }
            self.answer(&envelope, input.take(envelope.len)?, &mut session);
            let reply = session.reply.finish();
            output.send(reply)?;
            if reply.len() > KEPT {
                (session.row, session.reply) = (Row::new(), Writer::new());
            }
        }
        Ok(())
    }

    fn tick(&self) {
        let open = self.scanners.expire(Instant::now());
        self.context.metrics.traffic(Service::Thrift).scanners.set(open as u64);
    }
}
