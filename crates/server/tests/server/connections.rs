//! Clients that are many, slow or wrong, and stopping.

use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use howdah_conf::Configuration;
use howdah_server::{Options, Running, Server, Service};
use howdah_store::Batch;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::served::{Served, answers, thrift_call, thrift_reply};

#[test]
fn a_thousand_connections_are_served_and_closed() {
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.current.max(Some(4000)), ..limit }).unwrap();
    let served = Served::new(|_| {});
    let mut streams = Vec::from_iter((0..1000).map(|_| served.connect(Service::Thrift)));
    assert!(streams.iter_mut().all(answers));
    served.await_text("howdah_connections{service=\"thrift\"} 1000\n");
    assert!(served.server.stop());
    assert!(!streams.iter_mut().any(answers));
}

#[test]
fn at_the_limit_a_silent_connection_makes_room_and_a_working_one_does_not() {
    let served = Served::new(|options| options.limits.connections = 2);
    let (mut working, mut silent) = (served.connect(Service::Thrift), served.connect(Service::Thrift));
    assert!(answers(&mut working));
    let mut newer = served.connect(Service::Thrift);
    assert!(answers(&mut newer) && !answers(&mut silent));
    assert!(!answers(&mut served.connect(Service::Thrift)) && answers(&mut working));
    served.await_text("howdah.serve.connections allows no more");
}

#[test]
fn wrong_and_stalled_clients_are_cut_off_and_idle_ones_are_kept() {
    let served = Served::new(|options| {
        (options.limits.patience, options.limits.request_size) = (Duration::from_millis(500), 1 << 20);
    });
    let mut idle = served.connect(Service::Thrift);
    assert!(answers(&mut idle));
    for (bytes, phrase) in [
        (&b"POST / HTTP/1.1\r\n"[..], "neither Thrift's binary nor its compact"),
        (b"\x7f\xff\xff\xff\x80\x01", "over 1048576 bytes"),
        (b"\x82\x21\0\x01x\x18\xff\xff\xff\x7f", "over 1048576 bytes"),
        (b"\0\0\0\x02\x80\x01", "longer than its frame"),
        (b"\0\x01\0\0\x80\x01", "the rest did not come"),
    ] {
        let mut stream = served.connect(Service::Thrift);
        stream.write_all(bytes).unwrap();
        assert_eq!(io::read_to_string(stream).unwrap_or_default(), "");
        served.await_text(phrase);
    }
    assert!(answers(&mut idle));
}

#[test]
fn requests_arrive_in_any_pieces() {
    let served = Served::new(|_| {});
    let (mut stream, mut rng) = (served.connect(Service::Thrift), fastrand::Rng::with_seed(3));
    let calls = (0..200).map(|_| thrift_call("getTableNames", &[&vec![0; 1 << rng.u8(..18)]]));
    let (bytes, mut sender) = (Vec::from_iter(calls).concat(), stream.try_clone().unwrap());
    sender.set_nodelay(true).unwrap();
    thread::spawn(move || {
        let mut rest = &bytes[..];
        while let Some(piece) = rest.split_off(..rest.len().min(1 << rng.u8(..17))).filter(|piece| !piece.is_empty()) {
            sender.write_all(piece).unwrap();
        }
    });
    assert!((0..200).all(|_| thrift_reply(&mut stream).unwrap().ends_with(b"\x01t\0")));
}

#[test]
fn large_requests_take_turns_at_the_memory_and_one_that_stalls_loses_it() {
    let served =
        Served::new(|options| (options.limits.memory, options.limits.patience) = (256 << 10, Duration::from_secs(15)));
    let call = thrift_call("getTableNames", &[&vec![0; 2 << 20]]);
    let mut stalled = served.connect(Service::Thrift);
    stalled.write_all(&call[..1 << 20]).unwrap();
    served.await_text("howdah_received_bytes_total{service=\"thrift\"} 1048576\n");
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let mut stream = served.connect(Service::Thrift);
                (0..3).for_each(|_| _ = stream.write_all(&call).and_then(|()| thrift_reply(&mut stream)).unwrap());
            });
        }
        assert!(answers(&mut served.connect(Service::Thrift)));
    });
    served.await_text("the rest did not come");
}

#[test]
fn a_client_that_does_not_read_loses_its_reply() {
    let served = Served::new(|options| options.limits.memory = 1 << 20);
    let table = served.store.table(&"t".parse().unwrap()).unwrap();
    table.write(Batch::new().put(b"r", b"f", b"", None, &vec![0; 32 << 20])).unwrap();
    // One may overdraw the budget.
    let mut streams = [(); 2].map(|()| served.connect(Service::Thrift));
    streams.iter_mut().for_each(|stream| stream.write_all(&thrift_call("getRow", &[b"t", b"r"])).unwrap());
    served.await_text("it did not read its reply");
    assert!(answers(&mut served.connect(Service::Thrift)));
}

#[test]
fn stopping_answers_the_request_under_way() {
    let served = Served::new(|options| options.is_listed = true);
    let listed = Running::on(&served.home).unwrap().remove(0);
    let (mut stream, call) = (served.connect(Service::Thrift), thrift_call("getTableNames", &[]));
    stream.write_all(&call[..10]).unwrap();
    served.await_text("howdah_received_bytes_total{service=\"thrift\"} 10\n");

    let (server, port) = (served.server, listed.ports[&Service::Thrift]);
    let stopping = thread::spawn(move || server.stop());
    while TcpStream::connect(("127.0.0.1", port)).is_ok() {
        thread::sleep(Duration::from_millis(1));
    }
    assert!(listed.is_up());
    stream.write_all(&call[10..]).unwrap();
    assert!(thrift_reply(&mut stream).unwrap().ends_with(b"\x01t\0"));
    assert!(stopping.join().unwrap() && Running::on(&served.home).unwrap().is_empty());
}

#[test]
fn stopping_does_not_wait_for_a_stalled_request_beyond_its_grace() {
    let served = Served::new(|options| options.limits.grace = Duration::ZERO);
    let mut stream = served.connect(Service::Thrift);
    stream.write_all(b"\x80").unwrap();
    served.await_text("howdah_received_bytes_total{service=\"thrift\"} 1\n");
    assert!(!served.server.stop());
    assert!(!answers(&mut stream));
}

#[test]
fn a_taken_port_or_an_open_address_is_refused_by_name() {
    let (served, taken) = (Served::new(|_| {}), TcpListener::bind("127.0.0.1:0").unwrap());
    let refusal = |options| Server::start(&Configuration::default(), served.store.clone(), options).err().unwrap();
    let (usual, ports) =
        (Options::private(served.home.clone()), [(Service::Thrift, taken.local_addr().unwrap().port())]);
    let error = refusal(Options { ports: ports.into(), ..usual.clone() }).to_string();
    assert!(error.contains("for Thrift") && error.contains("hbase.regionserver.thrift.port"), "{error}");
    // With no ports, nothing would listen there even if this were let through.
    let error = refusal(Options { address: [0, 0, 0, 0].into(), ports: [].into(), ..usual }).to_string();
    assert!(error.contains("no authentication") && error.contains("--allow-unauthenticated"), "{error}");
}
