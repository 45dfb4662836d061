//! A proxy on loopback that loses, refuses or damages the calls on users' tables.
//!
//! It stands before a registry. In each answer it replaces a region server's address with that of another proxy.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use howdah_client::protocol::admin::ServerName;
use howdah_client::protocol::admin::cluster::MetaLocations;
use howdah_client::protocol::{
    Bytes, CellReader, CellWriter, Exception, FrameReader, MAX_FRAME, Message, Request, Response, ScanResponse,
    write_exception, write_response,
};
use howdah_client::{Registry, Remote, Settings};
use howdah_store::Cell;

#[derive(Clone, Debug)]
pub enum Fault {
    None,
    /// The connection is closed before the server sees the call.
    LoseCall,
    /// It is closed after the server has answered.
    LoseAnswer,
    /// The same, and from then on the server seems to have been restarted.
    LoseServer,
    /// The server does not see the call, and seems to throw this.
    Throw(Exception),
    /// Some bytes of the answer change.
    Damage(u64),
}

type Plan = Box<dyn FnMut(&str, &[u8]) -> Fault + Send>;

#[derive(Default)]
struct Shared {
    plan: Option<Plan>,
    /// The port that stands for each server.
    ports: HashMap<String, u16>,
    restarts: u8,
}

#[derive(Clone, Default)]
pub struct Proxy(Arc<Mutex<Shared>>);

impl Proxy {
    /// A client whose calls pass through it. `settings` must name an RPC registry.
    pub fn client(&self, settings: &Settings) -> Remote {
        let registry = Registry::Rpc(vec![format!("127.0.0.1:{}", self.port(&settings.registry.servers()[0]))]);
        Remote::connect(Settings { registry, pause: Duration::from_micros(200), ..settings.clone() }).unwrap()
    }

    /// `plan` is given each call's method and message.
    pub fn plan(&self, plan: impl FnMut(&str, &[u8]) -> Fault + Send + 'static) {
        self.0.lock().unwrap().plan = Some(Box::new(plan));
    }

    /// Has this fault in the next call, and then no more.
    pub fn once(&self, fault: Fault) {
        let mut fault = Some(fault);
        self.plan(move |_, _| fault.take().unwrap_or(Fault::None));
    }

    fn port(&self, server: &str) -> u16 {
        *self.0.lock().unwrap().ports.entry(server.into()).or_insert_with(|| {
            let (listener, proxy, server) =
                (TcpListener::bind("127.0.0.1:0").unwrap(), self.clone(), server.to_owned());
            let port = listener.local_addr().unwrap().port();
            std::thread::spawn(move || {
                for client in listener.incoming().flatten() {
                    let (proxy, server) = (proxy.clone(), server.clone());
                    std::thread::spawn(move || proxy.relay(client, TcpStream::connect(server)?));
                }
            });
            port
        })
    }

    fn relay(&self, mut client: TcpStream, mut server: TcpStream) -> io::Result<()> {
        let (mut preamble, mut calls, mut answers) = ([0; 6], FrameReader::default(), FrameReader::default());
        client.set_nodelay(true).and(server.set_nodelay(true))?;
        client.read_exact(&mut preamble)?;
        server.write_all(&[&preamble[..], &framed(&calls.read(&mut client, MAX_FRAME)?)].concat())?;
        loop {
            let call = calls.read(&mut client, MAX_FRAME)?;
            let Request { header, message, .. } = Request::parse(call.clone()).unwrap();
            let method = str::from_utf8(&header.method).unwrap();
            let is_look_up = method.len() > 3 && method.starts_with("Get") || contains(&message, b"hbase:meta");
            let planned = |plan: &mut Plan| plan(method, &message);
            let fault = self.0.lock().unwrap().plan.as_mut().filter(|_| !is_look_up).map_or(Fault::None, planned);
            let mut out = Vec::new();
            match &fault {
                Fault::LoseCall => return Ok(()),
                Fault::Throw(exception) => write_exception(&mut out, header.call_id, exception),
                _ => {
                    server.write_all(&framed(&call))?;
                    out = self.redirect(method, answers.read(&mut server, MAX_FRAME)?);
                }
            }
            match fault {
                Fault::LoseAnswer => return Ok(()),
                Fault::LoseServer => {
                    self.0.lock().unwrap().restarts += 1;
                    return Ok(());
                }
                Fault::Damage(seed) => {
                    let (mut random, len) = (fastrand::Rng::with_seed(seed), out.len());
                    (0..3).for_each(|_| out[random.usize(4..len.min(120))] = random.u8(..));
                }
                _ => {}
            }
            client.write_all(&out)?;
        }
    }

    fn redirect(&self, method: &str, answer: Bytes) -> Vec<u8> {
        let Response { call_id, outcome: Ok((message, cells)) } = Response::parse(answer.clone()).unwrap() else {
            return framed(&answer);
        };
        let stand_in = |server: &ServerName| ServerName {
            host: "127.0.0.1".into(),
            port: self.port(&server.address()).into(),
            ..*server
        };
        let mut out = Vec::new();
        if method == "GetMetaRegionLocations" {
            let mut meta = MetaLocations::decode(message).unwrap();
            meta.locations.iter_mut().for_each(|location| location.server = location.server.as_ref().map(stand_in));
            write_response(&mut out, call_id, &meta, &[]);
        } else if method == "Scan" && contains(&cells, b"regioninfo") {
            let (mut cells, mut block) = (CellReader(&cells), CellWriter::default());
            while let Ok(cell) = cells.cell() {
                let value = match cell.key.qualifier {
                    b"server" => stand_in(&ServerName::from_address(cell.value).unwrap()).address().into(),
                    b"serverstartcode" => [&[self.0.lock().unwrap().restarts], &cell.value[1..]].concat(),
                    _ => cell.value.to_vec(),
                };
                block.push(&Cell { value: &value, ..cell });
            }
            write_response(&mut out, call_id, &ScanResponse::decode(message).unwrap(), block.finish().unwrap());
        } else {
            return framed(&answer);
        }
        out
    }
}

fn framed(frame: &[u8]) -> Vec<u8> {
    [&(frame.len() as u32).to_be_bytes(), frame].concat()
}

pub fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).take(2000).any(|window| window == part)
}
