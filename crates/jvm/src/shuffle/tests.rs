use std::io::{Read, Write};
use std::net::TcpStream;

use howdah_conf::Configuration;

use super::Service;
use super::session::VERSION;
use super::wire::{Message, Wire};

fn connect(service: &Service, secret: &str) -> TcpStream {
    let mut stream = TcpStream::connect(service.address).unwrap();
    stream.write_all(secret.as_bytes()).unwrap();
    stream
}

fn refusal(service: &Service, request: &[&str]) -> String {
    let mut wire = Wire::new(connect(service, &service.secret)).unwrap();
    wire.send_message(request).unwrap();
    let mut reply = wire.message().unwrap();
    assert_eq!(reply.text().unwrap(), "error");
    reply.text().unwrap()
}

fn start() -> Service {
    Service::start(&Configuration::default(), &std::env::temp_dir()).unwrap()
}

#[test]
fn a_connection_without_the_secret_is_closed() {
    let service = start();
    let mut heard = Vec::new();
    connect(&service, &"x".repeat(service.secret.len())).read_to_end(&mut heard).unwrap();
    assert!(heard.is_empty());
    assert_ne!(service.secret, start().secret);
}

#[test]
fn a_bad_request_gets_an_error() {
    let service = start();
    assert_eq!(refusal(&service, &[VERSION, "read", "job_1", "0"]), "job_1 has ended");
    for request in [&["0", "read"][..], &[VERSION, "dance"], &[VERSION, "job", "job_1"], &[]] {
        assert!(refusal(&service, request).contains("do not understand each other"), "{request:?}");
    }
    let job = [VERSION, "job", "job_1", "name", "", "", "1", "false", "", "", "howdah.memory", "12"];
    assert!(refusal(&service, &job).contains("howdah.memory is 12 bytes"));
}

#[test]
fn stopping_closes_the_connections() {
    let service = start();
    let mut idle = connect(&service, &service.secret);
    // Connections are accepted in order, so the idle one has been by now.
    refusal(&service, &[]);
    drop(service);
    assert!(matches!(idle.read(&mut [0; 64]), Ok(0) | Err(_)));
}

#[test]
fn a_damaged_message_is_refused_or_has_other_texts() {
    let sound = b"\0\0\0\x03end\0\0\0\0\0\0\0\x06FAILED";
    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..2000 {
        let mut bytes = sound[..rng.usize(1..=sound.len())].to_vec();
        let at = rng.usize(..bytes.len());
        bytes[at] = rng.u8(..128);
        if let Some(mut message) = Message::parse(&bytes) {
            assert_eq!(
                std::iter::from_fn(|| message.text().ok()).map(|text| 4 + text.len()).sum::<usize>(),
                bytes.len()
            );
        }
    }
}
