//! What a client says before its first call.

use std::io;

use howdah_client::protocol::{
    CellCodec, ConnectionHeader, Exception, MAX_HEADER, Message, Preamble, ResponseHeader, class, write_exception,
    write_response,
};

use super::Identity;
use crate::net::{Connection, garbage};

/// SASL's "success, with no token", which tells a client to go on without authentication if it is allowed to.
const SWITCH_TO_SIMPLE: [i32; 2] = [0, -88];

/// Returns how cells will travel, or `None` if the connection is over.
pub fn accept(connection: &mut Connection, identity: &Identity) -> io::Result<Option<CellCodec>> {
    let mut reply = Vec::new();
    loop {
        if !connection.input.next_request()? {
            return Ok(None);
        }
        reply.clear();
        match Preamble::parse(connection.input.take_array()?).map_err(garbage)? {
            Preamble::Simple => break,
            Preamble::Registry => {
                write_response(&mut reply, ResponseHeader::CONNECTION, &identity.id, &[]);
                return connection.output.send(&reply).map(|()| None);
            }
            Preamble::Security => {
                let exception = Exception::refusal(class::SECURITY_NOT_ENABLED, "Howdah has no Kerberos");
                write_exception(&mut reply, ResponseHeader::CONNECTION, &exception);
                connection.output.send(&reply)?;
            }
            Preamble::Sasl => {
                connection.output.send(SWITCH_TO_SIMPLE.map(i32::to_be_bytes).as_flattened())?;
                let _token = block(connection)?;
                break;
            }
        }
    }
    let header = ConnectionHeader::decode(block(connection)?).map_err(garbage)?;
    CellCodec::of(&header).map(Some).or_else(|error| {
        let exception = Exception::refusal(class::UNSUPPORTED_CELL_CODEC, error.to_string());
        write_exception(&mut reply, ResponseHeader::CONNECTION, &exception);
        connection.output.send(&reply).and(Err(garbage(error)))
    })
}

fn block(Connection { input, .. }: &mut Connection) -> io::Result<&[u8]> {
    match u32::from_be_bytes(input.take_array()?) as usize {
        size @ ..=MAX_HEADER => input.take(size),
        size => Err(garbage(format!("a connection's header may have {MAX_HEADER} bytes, and this has {size}"))),
    }
}
