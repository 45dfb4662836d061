//! The znodes.

use std::io::{self, Read, Write};
use std::net::TcpStream;

use howdah_client::protocol::admin::znode::{self, MetaServer};
use howdah_server::Service;

use crate::served::Served;

const CREATE: i32 = 1;
pub const GET_DATA: i32 = 4;
pub const GET_CHILDREN: i32 = 8;

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

pub fn hello() -> Vec<u8> {
    sized(&[&[0; 24][..], &sized(&[0; 16])].concat())
}

pub fn request(kind: i32, path: &str) -> Vec<u8> {
    sized(&[&1i32.to_be_bytes()[..], &kind.to_be_bytes(), &sized(path.as_bytes()), &[0]].concat())
}

fn exchange(stream: &mut TcpStream, packet: &[u8]) -> Vec<u8> {
    let mut size = [0; 4];
    stream.write_all(packet).and_then(|()| stream.read_exact(&mut size)).unwrap();
    let mut reply = vec![0; u32::from_be_bytes(size) as usize];
    stream.read_exact(&mut reply).unwrap();
    reply
}

#[test]
fn nodes_are_read_and_never_written() {
    let served = Served::new(|_| {});
    let mut stream = served.connect(Service::ZooKeeper);
    assert_eq!(exchange(&mut stream, &hello()).len(), 36);
    let mut ask = |kind, path| {
        let reply = exchange(&mut stream, &request(kind, path));
        (i32::from_be_bytes(reply[12..16].try_into().unwrap()), reply[16..].to_vec())
    };
    let (_, data) = ask(GET_DATA, "/hbase/meta-region-server");
    let meta: MetaServer = znode::decode("meta", &data[4..data.len() - 68]).unwrap();
    assert_eq!(meta.server.port, u32::from(served.server.running().ports[&Service::RegionServer]));
    assert_eq!(ask(GET_CHILDREN, "/"), (0, [&[0, 0, 0, 1][..], &sized(b"hbase")].concat()));
    assert_eq!(ask(GET_CHILDREN, "/hbase/table"), (0, [&[0, 0, 0, 1][..], &sized(b"t")].concat()));
    assert_eq!(ask(GET_DATA, "/hbase/table/missing"), (-101, Vec::new()));
    assert_eq!(ask(CREATE, "/lock"), (-6, Vec::new()));

    let mut stream = served.connect(Service::ZooKeeper);
    stream.write_all(b"ruok").unwrap();
    assert_eq!(io::read_to_string(stream).unwrap(), "imok");
}
