//! The service without sockets. `conformance/live/thrift` compares its answers with HBase's.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use howdah_conf::{Configuration, Home};
use howdah_fs::MemoryFs;
use howdah_store::{Batch, Embedded, Family, Schema};

use super::scanners::MAX_SCANNERS;
use super::wire::{CALL, EXCEPTION, Envelope, Kind, Protocol, REPLY, Struct, Writer};
use super::{Session, Thrift, methods};
use crate::{Context, Options};

const DIALECTS: [(Protocol, bool); 4] =
    [(Protocol::Binary, false), (Protocol::Binary, true), (Protocol::Compact, false), (Protocol::Compact, true)];

/// An argument, or a part of one.
#[derive(Clone)]
enum Value {
    Absent,
    Flag(bool),
    Int(i32),
    Long(i64),
    Text(Vec<u8>),
    List(Vec<Value>),
    /// Fields with the ids 1, 2, and so on.
    Fields(Vec<Value>),
}
use Value::{Absent, Fields, Flag, Int, List, Long, Text};

fn text(text: &str) -> Value {
    Text(text.into())
}

impl Value {
    fn kind(&self) -> Kind {
        match self {
            Absent | Flag(_) => Kind::Bool,
            Int(_) => Kind::I32,
            Long(_) => Kind::I64,
            Text(_) => Kind::Bytes,
            List(_) => Kind::List,
            Fields(_) => Kind::Struct,
        }
    }

    fn write(&self, out: &mut Writer) {
        match self {
            Absent | Flag(_) => _ = out.bool(true),
            Int(number) => _ = out.i32(*number),
            Long(number) => _ = out.i64(*number),
            Text(bytes) => _ = out.bytes(bytes),
            List(items) => {
                out.list(items.first().map_or(Kind::Bytes, Self::kind), items.len());
                items.iter().for_each(|item| item.write(out));
            }
            Fields(fields) => out.structure(|out| write_fields(out, fields)),
        }
    }
}

fn write_fields(out: &mut Writer, fields: &[Value]) {
    for (id, field) in (1..).zip(fields) {
        match field {
            Absent => {}
            Flag(flag) => _ = out.flag(id, *flag),
            _ => field.write(out.field(id, field.kind())),
        }
    }
}

fn encode((protocol, is_framed): (Protocol, bool), method: &str, arguments: &[Value]) -> Vec<u8> {
    let mut out = Writer::new();
    out.begin(protocol, is_framed, CALL, method.as_bytes(), 7);
    write_fields(&mut out, arguments);
    out.finish().to_vec()
}

/// A server of the table `t`, with the family `f`.
fn service(settings: &[(&str, &str)]) -> Thrift {
    let mut conf = Configuration::default();
    settings.iter().for_each(|(key, value)| conf.set(key, value));
    let store = Arc::new(Embedded::open(&MemoryFs::new().path("/"), Default::default()).unwrap());
    let options = Options::configured(&conf, Home::at("/nowhere".as_ref()).unwrap()).unwrap();
    let thrift = Thrift::new(Arc::new(Context::new(&conf, store, options, "localhost".into()))).unwrap();
    create_table(&thrift).unwrap();
    thrift
}

fn create_table(thrift: &Thrift) -> howdah_store::Result<()> {
    thrift.context.store.create_table(Schema::new("t".parse()?, [Family::new("f")]), Vec::new())
}

fn fill(thrift: &Thrift, rows: u32, columns: u32) {
    let mut batch = Batch::new();
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        batch.put(format!("r{row}").as_bytes(), b"f", format!("{column:04}").as_bytes(), Some(5), b"v");
    }
    thrift.context.store.table(&"t".parse().unwrap()).unwrap().write(&batch).unwrap();
}

struct Reply(Envelope, Vec<u8>);

impl Reply {
    /// `None` if the connection would be cut off. Any reply must be well-formed, and in the dialect of its call.
    fn to(thrift: &Thrift, session: &mut Session, message: &[u8]) -> Option<Self> {
        let call = Envelope::read(message).ok()?;
        thrift.answer(&call, message, session);
        let bytes = session.reply.finish().to_vec();
        let reply = Envelope::read(&bytes[..]).unwrap();
        assert_eq!((reply.protocol, reply.is_framed), (call.protocol, call.is_framed));
        assert_eq!((reply.sequence, reply.len), (call.sequence, bytes.len()));
        Some(Self(reply, bytes))
    }

    fn fields(&self) -> Struct<'_> {
        self.0.arguments(&self.1)
    }

    fn error(&self) -> String {
        let declared = (1..=3).find_map(|id| self.fields().get::<Struct>(id));
        assert_eq!(self.0.kind, if declared.is_some() { REPLY } else { EXCEPTION });
        String::from_utf8_lossy(declared.unwrap_or(self.fields()).bytes(1)).into()
    }
}

fn call(thrift: &Thrift, session: &mut Session, method: &str, arguments: &[Value]) -> Reply {
    Reply::to(thrift, session, &encode(DIALECTS[0], method, arguments)).unwrap()
}

#[test]
fn each_encoding_has_its_specified_bytes() {
    let thrift = service(&[]);
    fill(&thrift, 1, 1);
    let binary_arguments = b"\x0b\0\x01\0\0\0\x01t\x0b\0\x02\0\0\0\x02r0\x0b\0\x03\0\0\0\x01f\0";
    let binary_reply = b"\x80\x01\0\x02\0\0\0\x03get\0\0\0\x09\x0f\0\0\x0c\0\0\0\x01\
                         \x0b\0\x01\0\0\0\x01v\x0a\0\x02\0\0\0\0\0\0\0\x05\0\0";
    let cases: [(&[u8], &[u8], &[u8]); 3] = [
        (b"\x80\x01\0\x01\0\0\0\x03get\0\0\0\x09", binary_arguments, binary_reply),
        (b"\0\0\0\x03get\x01\0\0\0\x09", binary_arguments, binary_reply),
        (
            b"\x82\x21\x09\x03get",
            b"\x18\x01t\x18\x02r0\x18\x01f\0",
            b"\x82\x41\x09\x03get\x09\0\x1c\x18\x01v\x16\x0a\0\0",
        ),
    ];
    let framed = |message: &[u8]| [&(message.len() as u32).to_be_bytes(), message].concat();
    for (head, arguments, reply) in cases {
        let (message, mut session) = ([head, arguments].concat(), thrift.session());
        assert_eq!(Reply::to(&thrift, &mut session, &message).unwrap().1, reply);
        assert_eq!(Reply::to(&thrift, &mut session, &framed(&message)).unwrap().1, framed(reply));
        assert!((0..message.len()).all(|len| Envelope::read(&message[..len]).is_err()));
    }
}

#[test]
fn nesting_and_announced_lengths_are_refused() {
    let nested = |depth| encode(DIALECTS[2], "get", &[(0..depth).fold(Int(1), |inner, _| List(vec![inner]))]);
    assert!(Envelope::read(&nested(20)[..]).is_ok());
    assert!(Envelope::read(&nested(40)[..]).err().unwrap().to_string().contains("nest over 32 deep"));
    assert!(Envelope::read(&b"\x82\x21\0\x01x\x19\xfc\xff\xff\xff\xff\x07\0\0"[..]).is_err());

    let thrift = service(&[]);
    let filter = text(&format!("{}KeyOnlyFilter(){}", "(".repeat(100_000), ")".repeat(100_000)));
    let scan = Fields(vec![Absent, Absent, Absent, Absent, Absent, filter]);
    assert!(call(&thrift, &mut thrift.session(), "scannerOpenWithScan", &[text("t"), scan]).error().contains("nest"));
}

#[test]
fn batches_cut_wide_rows_at_exact_counts() {
    let thrift = service(&[]);
    fill(&thrift, 3, 1000);
    let mut session = thrift.session();
    let scan = |filter, batch| [text("t"), Fields([vec![Absent; 5], vec![filter, Int(batch), Flag(true)]].concat())];
    for (batch, sizes) in [(1, vec![1; 1000]), (300, vec![300, 300, 300, 100]), (500, vec![500; 2]), (9999, vec![1000])]
    {
        let id = call(&thrift, &mut session, "scannerOpenWithScan", &scan(Absent, batch)).fields().get(0).unwrap();
        let reply = call(&thrift, &mut session, "scannerGetList", &[Int(id), Int(i32::MAX)]);
        let results = reply.fields().items::<Struct>(0);
        assert_eq!(Vec::from_iter(results.map(|result| result.items::<Struct>(3).count())), sizes.repeat(3));
    }
    let refusal = call(&thrift, &mut session, "scannerOpenWithScan", &scan(text("PageFilter(1)"), 2));
    assert!(refusal.error().contains("Cannot set batch"));
}

#[test]
fn a_reply_past_the_limit_is_an_error_and_its_scanner_skips_no_rows() {
    let thrift = service(&[("hbase.ipc.max.request.size", "1k")]);
    fill(&thrift, 50, 10);
    let mut session = thrift.session();
    let id = call(&thrift, &mut session, "scannerOpen", &[text("t")]).fields().get(0).unwrap();
    assert!(call(&thrift, &mut session, "scannerGetList", &[Int(id), Int(50)]).error().contains("fewer rows"));
    assert!(call(&thrift, &mut session, "scannerGet", &[Int(id)]).error().contains("has failed"));
    assert!(call(&thrift, &mut session, "getRows", &[text("t"), List(vec![text("r1"); 50])]).error().contains("fewer"));
}

#[test]
fn abandoned_scanners_cost_only_their_own_client() {
    let thrift = service(&[]);
    fill(&thrift, 2, 1);
    let (mut careful, mut careless) = (thrift.session(), thrift.session());
    let id = call(&thrift, &mut careful, "scannerOpen", &[text("t")]).fields().get(0).unwrap();
    for _ in 0..MAX_SCANNERS / 2 + 20 {
        call(&thrift, &mut careless, "scannerOpen", &[text("t")]);
        call(&thrift, &mut thrift.session(), "scannerOpen", &[text("t")]);
    }
    assert_eq!(thrift.scanners.expire(Instant::now()), MAX_SCANNERS);
    assert_eq!(call(&thrift, &mut careful, "scannerGet", &[Int(id)]).fields().items::<Struct>(0).count(), 1);
    assert_eq!(thrift.scanners.expire(Instant::now() + Duration::from_secs(61)), 0);
    assert!(call(&thrift, &mut careful, "scannerGet", &[Int(id)]).error().contains("scanner ID is invalid"));
}

#[test]
fn what_is_refused_is_named_and_writes_nothing() {
    let put = |column| Fields(vec![Flag(false), text(column), text("v")]);
    let (thrift, read_only) = (service(&[]), service(&[("hbase.thrift.readonly", "true")]));
    for (thrift, method, table, column, phrase) in [
        (&thrift, "mutateRow", "t", "f", "`f` is a family"),
        (&thrift, "mutateRow", "t", "x:a", "NoSuchColumnFamilyException"),
        (&thrift, "mutateRow", "u", "f:a", "org.apache.hadoop.hbase.TableNotFoundException: u"),
        (&thrift, "putMultiple", "t", "f:a", "Invalid method name: 'putMultiple'"),
        (&read_only, "mutateRow", "t", "f:a", "Read-only"),
    ] {
        let mut session = thrift.session();
        let error = call(thrift, &mut session, method, &[text(table), text("r"), List(vec![put("f:b"), put(column)])]);
        assert!(error.error().contains(phrase), "{}", error.error());
        assert_eq!(
            call(thrift, &mut session, "getRow", &[text("t"), text("r")]).fields().items::<Struct>(0).count(),
            0
        );
    }
}

#[test]
fn a_table_that_is_made_again_is_served_at_once() {
    let thrift = service(&[]);
    let mut session = thrift.session();
    let mut add = || call(&thrift, &mut session, "atomicIncrement", &[text("t"), text("r"), text("f:n"), Long(2)]);
    assert_eq!([add(), add()].map(|reply| reply.fields().get::<i64>(0)), [Some(2), Some(4)]);
    let (store, name) = (&thrift.context.store, "t".parse().unwrap());
    store
        .set_enabled(&name, false)
        .and_then(|()| store.drop_table(&name))
        .and_then(|()| create_table(&thrift))
        .unwrap();
    assert_eq!(add().fields().get::<i64>(0), Some(2));
}

fn random_value(rng: &mut Rng, depth: u32) -> Value {
    const TEXTS: [&str; 11] = ["t", "t", "t", "r1", "f:a", "f:", "f", "", "u", "t,r,1", "PageFilter(2)"];
    let mut some = |kind: Option<u64>| {
        let mut item = || random_value(&mut kind.map_or_else(|| rng.fork(), Rng::with_seed), depth + 1);
        Vec::from_iter((0..2 + 7 * usize::from(kind.is_none())).map(|_| item()))
    };
    let (list, fields) = if depth < 2 { (some(Some(depth.into())), some(None)) } else { Default::default() };
    match rng.u8(..12) {
        0 => Flag(rng.bool()),
        1 => Int(rng.choice([0, 1, 3, -1, i32::MAX, i32::MIN]).unwrap()),
        2 => Long(rng.choice([0, 5, -1, i64::MAX, i64::MIN]).unwrap()),
        3 => List(list),
        4 if depth < 2 => List(vec![Fields(fields); 2]),
        5 => Fields(fields),
        6 => Absent,
        _ => text(rng.choice(TEXTS).unwrap()),
    }
}

/// `HOWDAH_FUZZ_ROUNDS` makes it longer.
#[test]
fn no_message_makes_it_panic_or_reply_badly() {
    let rounds = std::env::var("HOWDAH_FUZZ_ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap());
    let (mut rng, thrift, mut answered) = (Rng::with_seed(1), service(&[]), 0);
    let mut session = thrift.session();
    for round in 0..rounds {
        if round % 100 == 0 {
            let _ = create_table(&thrift).or_else(|_| thrift.context.store.set_enabled(&"t".parse()?, true));
        }
        let mut arguments = Vec::from_iter((0..7).map(|_| random_value(&mut rng, 0)));
        if rng.u8(..4) > 0 {
            arguments[0] = text("t");
        }
        let mut message = encode(DIALECTS[round % 4], rng.choice(&methods::ALL).unwrap().name, &arguments);
        assert!(Reply::to(&thrift, &mut session, &message).is_some());
        for _ in 0..4 {
            let at = rng.usize(..message.len());
            match rng.u8(..4) {
                0 => message.insert(at, rng.u8(..)),
                1 => _ = message.remove(at),
                2 => message[at] = 0xff,
                _ => message[at] ^= 1 << rng.u8(..8),
            }
            answered += usize::from(Reply::to(&thrift, &mut session, &message).is_some());
        }
    }
    assert!(answered > rounds / 4 && answered < 3 * rounds, "{answered} changed messages were answered");
}
