//! One socket to one service of a server, which carries one call at a time.

use std::io::{self, ErrorKind, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::Settings;
use crate::protocol::{
    Bytes, CellCodec, ConnectionHeader, FrameReader, MAX_FRAME, Message, RequestHeader, Response, ResponseHeader,
    UserInformation, VersionInfo, write_connection_header, write_request,
};

/// A buffer that has grown past this is not kept for the next call.
const KEPT_BUFFER: usize = 8 << 20;

pub struct Connection {
    stream: TcpStream,
    /// Until the first call, it holds the connection's header.
    out: Vec<u8>,
    frames: FrameReader,
    next_id: u32,
    /// The one that the socket has for reading.
    timeout: Duration,
    pub last_used: Instant,
}

/// Connects to the first of a name's addresses that accepts. A name that has none is `NotFound`.
pub fn connect(address: &str, connect_timeout: Duration, timeout: Duration) -> io::Result<TcpStream> {
    let mut failure = io::Error::new(ErrorKind::NotFound, "its name does not resolve on this machine");
    for address in address.to_socket_addrs().into_iter().flatten() {
        match TcpStream::connect_timeout(&address, connect_timeout) {
            Ok(stream) => {
                stream.set_nodelay(true)?;
                stream.set_read_timeout(Some(timeout))?;
                return stream.set_write_timeout(Some(timeout)).map(|()| stream);
            }
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// What to tell a user of an error on a socket.
pub fn describe(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::WouldBlock | ErrorKind::TimedOut => "it did not answer in time".into(),
        ErrorKind::UnexpectedEof => "it closed the connection".into(),
        _ => error.to_string(),
    }
}

impl Connection {
    pub fn open(address: &str, service: &str, settings: &Settings) -> io::Result<Self> {
        let stream = connect(address, settings.connect_timeout, settings.call_timeout)?;
        let header = ConnectionHeader {
            user: Some(UserInformation { effective_user: settings.user.clone() }),
            service: service.into(),
            version: Some(VersionInfo::spoken()),
            ..CellCodec::default().header()
        };
        let mut out = Vec::new();
        write_connection_header(&mut out, &header);
        let timeout = settings.call_timeout;
        Ok(Self { stream, out, frames: FrameReader::default(), next_id: 0, timeout, last_used: Instant::now() })
    }

    pub fn set_timeout(&mut self, timeout: Duration) -> io::Result<()> {
        if timeout == std::mem::replace(&mut self.timeout, timeout) {
            Ok(())
        } else {
            self.stream.set_read_timeout(Some(timeout))
        }
    }

    /// Sends a call, and waits for its answer or for one about the whole connection. After an error it is of no use.
    pub fn call(&mut self, method: &'static str, message: &impl Message, cells: &[u8]) -> io::Result<Response> {
        let call_id = self.next_id;
        self.next_id = (call_id + 1) & i32::MAX as u32;
        let method = Bytes::from_static(method.as_bytes());
        let timeout = self.timeout.as_millis().min(i32::MAX as u128) as u32;
        let header = RequestHeader { call_id, method, timeout, ..RequestHeader::default() };
        write_request(&mut self.out, header, message, cells);
        let sent = self.stream.write_all(&self.out);
        self.out.clear();
        self.out.shrink_to(KEPT_BUFFER);
        match sent {
            Ok(()) => self.receive(call_id),
            // A server that hangs up may have said why.
            Err(error) if matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset) => {
                self.receive(ResponseHeader::CONNECTION).map_err(|_| error)
            }
            Err(error) => Err(error),
        }
    }

    fn receive(&mut self, call_id: u32) -> io::Result<Response> {
        let response = Response::parse(self.frames.read(&mut self.stream, MAX_FRAME)?).map_err(io::Error::other)?;
        let is_about_connection = response.call_id == ResponseHeader::CONNECTION && response.outcome.is_err();
        if response.call_id != call_id && !is_about_connection {
            return Err(io::Error::other("it answered another call"));
        }
        self.last_used = Instant::now();
        Ok(response)
    }

    /// Whether the server has kept it. One that it has closed would make a call look lost that was never sent.
    pub fn is_open(&self) -> bool {
        let is_silent = || self.stream.peek(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        self.stream.set_nonblocking(true).is_ok() && is_silent() && self.stream.set_nonblocking(false).is_ok()
    }

    /// Whether both its ends are on this machine.
    pub fn is_local(&self) -> bool {
        let (Ok(own), Ok(peer)) = (self.stream.local_addr(), self.stream.peer_addr()) else { return false };
        own.ip() == peer.ip() || peer.ip().is_loopback()
    }
}
