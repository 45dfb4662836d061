//! A server with every service, and plain clients of Thrift and HTTP.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use howdah_conf::{Configuration, Home};
use howdah_fs::MemoryFs;
use howdah_server::{Options, Server, Service};
use howdah_store::{Embedded, Family, Schema, Store};
use tempfile::TempDir;

/// It has the table `t`, with the family `f`.
pub struct Served {
    pub server: Server,
    pub store: Arc<dyn Store>,
    pub home: Home,
    log: Arc<Mutex<String>>,
    _folder: TempDir,
}

impl Served {
    pub fn new(adjust: impl FnOnce(&mut Options)) -> Self {
        let (folder, log) = (TempDir::new().unwrap(), Arc::new(Mutex::new(String::new())));
        let (home, lines) = (Home::at(&folder.path().join("home")).unwrap(), log.clone());
        let store = Arc::new(Embedded::open(&MemoryFs::new().path("/"), Default::default()).unwrap());
        store.create_table(Schema::new("t".parse().unwrap(), [Family::new("f")]), vec![b"m".into()]).unwrap();
        let mut options = Options {
            ports: Service::ALL.map(|service| (service, 0)).into(),
            log: Arc::new(move |line| *lines.lock().unwrap() += line),
            ..Options::private(home.clone())
        };
        adjust(&mut options);
        let server = Server::start(&Configuration::default(), store.clone(), options).unwrap();
        Self { server, store, home, log, _folder: folder }
    }

    pub fn connect(&self, service: Service) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.server.running().ports[&service])).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream
    }

    /// The whole response to a request with this first line and these headers.
    pub fn http(&self, line: &str, headers: &str) -> String {
        let mut stream = self.connect(Service::Status);
        write!(stream, "{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        io::read_to_string(stream).unwrap()
    }

    pub fn get(&self, path: &str) -> String {
        self.http(&format!("GET {path}"), "Host: localhost:16010")
    }

    /// Waits until the log or the metrics have this text.
    pub fn await_text(&self, text: &str) {
        for _ in 0..6000 {
            if self.log.lock().unwrap().contains(text) || self.get("/metrics").contains(text) {
                return;
            }
            thread::sleep(Duration::from_millis(10));
        }
        panic!("{text} is not in the log: {}", self.log.lock().unwrap());
    }
}

/// A framed call in the binary protocol, of which all arguments are strings.
pub fn thrift_call(method: &str, arguments: &[&[u8]]) -> Vec<u8> {
    let sized = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let mut message = [&b"\x80\x01\0\x01"[..], &sized(method.as_bytes()), &[0; 4]].concat();
    (1..).zip(arguments).for_each(|(id, argument)| message.extend([&[11, 0, id][..], &sized(argument)].concat()));
    message.push(0);
    sized(&message)
}

pub fn thrift_reply(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut len = [0; 4];
    stream.read_exact(&mut len)?;
    let mut reply = vec![0; u32::from_be_bytes(len) as usize];
    stream.read_exact(&mut reply).map(|()| reply)
}

/// Whether a Thrift connection lists the table.
pub fn answers(stream: &mut TcpStream) -> bool {
    let reply = stream.write_all(&thrift_call("getTableNames", &[])).and_then(|()| thrift_reply(stream));
    reply.is_ok_and(|reply| reply.ends_with(b"\x01t\0"))
}
