//! The native RPC and the ZooKeeper answers, call by call. Stock clients are in `conformance/live/rpc`.

mod bulk_load;
mod calls;
mod fuzzing;
mod scans;
mod zookeeper;

use std::io::Write;
use std::net::TcpStream;

use howdah_client::protocol::admin::RegionInfo;
use howdah_client::protocol::*;
use howdah_server::Service;
use howdah_store::{Batch, Change, Row, Selection};

use crate::served::Served;

/// A connection with cell blocks.
struct Caller {
    stream: TcpStream,
    frames: FrameReader,
}

impl Caller {
    fn new(served: &Served) -> Self {
        let (mut stream, mut hello) = (served.connect(Service::RegionServer), Vec::new());
        write_connection_header(&mut hello, &CellCodec::default().header());
        stream.write_all(&hello).unwrap();
        Self { stream, frames: FrameReader::default() }
    }

    fn receive(&mut self) -> Response {
        Response::parse(self.frames.read(&mut self.stream, MAX_FRAME).unwrap()).unwrap()
    }

    /// Sends a whole frame, and gives the answer's message and cells.
    fn call<M: Message + Default>(&mut self, frame: &[u8]) -> Result<(M, Bytes), Exception> {
        self.stream.write_all(frame).unwrap();
        self.receive().outcome.map(|(message, cells)| (M::decode(message).unwrap(), cells))
    }

    /// The value of `f:q`.
    fn value(&mut self, row: &str) -> Option<Vec<u8>> {
        let (GetResponse { result }, cells) = self.call(&get(0, row)).unwrap();
        row_of(&result, &cells).value(b"f", b"q").map(Vec::from)
    }
}

fn frame(call_id: u32, method: &'static str, message: &impl Message, cells: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_request(&mut bytes, RequestHeader { call_id, method: method.into(), ..Default::default() }, message, cells);
    bytes
}

/// The region of `t` that has the rows before `m`.
fn region() -> RegionSpecifier {
    RegionSpecifier::named(RegionInfo::nth(&"t".parse().unwrap(), &[b"m".into()], 0).name().into())
}

fn get(call_id: u32, row: &str) -> Vec<u8> {
    frame(call_id, "Get", &GetRequest { region: region(), get: Get::new(row.as_bytes(), &Selection::default()) }, &[])
}

fn puts(batch: &Batch, cells: &mut CellWriter) -> Vec<Mutation> {
    let mut mutations = Vec::new();
    batch.cells().unwrap().for_each(|cell| Mutation::of_row(&[cell], cells, |one| mutations.push(one)));
    mutations
}

fn put(call_id: u32, row: &str, value: &[u8]) -> Vec<u8> {
    let mut cells = CellWriter::default();
    let mutation = puts(Batch::new().put(row.as_bytes(), b"f", b"q", None, value), &mut cells).remove(0);
    frame(
        call_id,
        "Mutate",
        &MutateRequest { region: region(), mutation, ..Default::default() },
        cells.finish().unwrap(),
    )
}

/// Adds one to `f:q`.
fn increment(call_id: u32, row: &str, nonce: u64) -> Vec<u8> {
    let (mut cells, change) =
        (CellWriter::default(), Change::Increment { family: b"f".into(), qualifier: b"q".into(), amount: 1 });
    let mutation = Mutation { nonce, ..Mutation::of_changes(row.as_bytes(), &[change], &mut cells).unwrap().unwrap() };
    frame(
        call_id,
        "Mutate",
        &MutateRequest { region: region(), mutation, ..Default::default() },
        cells.finish().unwrap(),
    )
}

fn multi(batch: &Batch, is_atomic: bool) -> Vec<u8> {
    let mut cells = CellWriter::default();
    let action = |(mutation, index)| Action { index, mutation: Some(mutation), ..Action::default() };
    let actions = puts(batch, &mut cells).into_iter().zip(0..).map(action).collect();
    let regions = vec![RegionAction { region: region(), is_atomic, actions, condition: None }];
    frame(0, "Multi", &MultiRequest { regions, ..Default::default() }, cells.finish().unwrap())
}

fn row_of(result: &RowResult, cells: &[u8]) -> Row {
    let mut row = Row::new();
    result.add_to(&mut CellReader(cells), &mut row).unwrap();
    row
}
