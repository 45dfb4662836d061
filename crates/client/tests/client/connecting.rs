//! From settings to a registry, and servers that will not have this client.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use howdah_client::protocol::{Exception, FrameReader, MAX_FRAME, ResponseHeader, class, write_exception};
use howdah_client::{Location, Registry, Remote, Settings};
use howdah_conf::{Configuration, Home};
use howdah_store::{Error, Result};

fn registry(settings: &[(&str, &str)]) -> Result<Option<Registry>> {
    let (folder, mut conf) = (tempfile::tempdir().unwrap(), Configuration::default());
    settings.iter().for_each(|(key, value)| conf.set(&format!("hbase.{key}"), value));
    Ok(match Location::of(&conf, &Home::at(folder.path()).unwrap())? {
        Location::Remote(settings) => Some(settings.registry),
        Location::Embedded(_) => None,
    })
}

#[test]
fn the_settings_choose_the_registry() {
    let quorum = ("zookeeper.quorum", "a, b:7,c:2888:3888,[::2],[::2]:7,::2");
    let servers = ["a:9", "b:7", "c:9", "[::2]:9", "[::2]:7", "[::2]:9"].map(String::from).into();
    let found = registry(&[quorum, ("zookeeper.property.clientPort", "9"), ("client.bootstrap.servers", "m")]);
    assert_eq!(found.unwrap(), Some(Registry::ZooKeeper { servers, parent: "/hbase".into() }));

    let own = ("client.registry.impl", "org.apache.hadoop.hbase.client.RpcConnectionRegistry");
    let master = Some(Registry::Rpc(vec!["m:16000".into()]));
    assert_eq!(registry(&[("client.bootstrap.servers", "m")]).unwrap(), master);
    assert_eq!(registry(&[quorum, own, ("masters", "m")]).unwrap(), master);
    assert!(registry(&[own]).is_err());
    assert_eq!(registry(&[("zookeeper.quorum", ""), ("security.authentication", "kerberos")]).unwrap(), None);
    for (setting, name) in
        [(("security.authentication", "kerberos"), "Kerberos"), (("client.netty.tls.enabled", "true"), "TLS")]
    {
        assert!(registry(&[quorum, setting]).unwrap_err().to_string().contains(name));
    }
}

/// The error of a client whose registry is a server that does this.
fn refusal(is_zookeeper: bool, serve: impl FnOnce(&mut TcpStream) + Send) -> Error {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let servers = vec![listener.local_addr().unwrap().to_string()];
    let registry =
        if is_zookeeper { Registry::ZooKeeper { servers, parent: "/hbase".into() } } else { Registry::Rpc(servers) };
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut client = listener.accept().unwrap().0;
            serve(&mut client);
            let _ = client.read_to_end(&mut Vec::new());
        });
        let settings = Settings { connect_timeout: Duration::from_millis(500), ..Settings::new(registry) };
        Remote::connect(settings).err().unwrap()
    })
}

#[test]
fn kerberos_is_refused_by_name() {
    let of_hbase = refusal(false, |client| {
        let (mut out, denial) = (Vec::new(), Exception::refusal(class::ACCESS_DENIED, "Authentication is required"));
        write_exception(&mut out, ResponseHeader::CONNECTION, &denial);
        client.write_all(&out).unwrap();
    });
    assert!(of_hbase.to_string().contains("asks for Kerberos"), "{of_hbase}");
    let of_zookeeper = refusal(true, |client| {
        FrameReader::default().read(client, MAX_FRAME).unwrap();
        let denial = [&[0, 0, 0, 16][..], &[0; 12], &(-124i32).to_be_bytes()].concat();
        client.write_all(&[&[0; 4][..], &denial, &denial].concat()).unwrap();
    });
    assert!(of_zookeeper.to_string().contains("asks for Kerberos"), "{of_zookeeper}");
}

#[test]
fn a_silent_or_foreign_server_is_unavailable() {
    assert!(matches!(refusal(true, |_| {}), Error::Unavailable(text) if text.contains("did not answer in time")));
    for is_zookeeper in [false, true] {
        let error = refusal(is_zookeeper, |client| client.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap());
        assert!(matches!(&error, Error::Unavailable(text) if text.contains("cannot reach HBase")), "{error}");
    }
}

#[test]
fn any_answer_of_zookeeper_s_is_read_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let mut answer = [&[0; 19][..], &[12, 255, 0, 0, 0, 1], b"xPBUF\x0a\x09"].concat();
        answer[random.usize(12..32)] = random.u8(1..);
        answer.truncate(random.usize(8..64));
        let frame = [&(answer.len() as u32).to_be_bytes()[..], &answer].concat();
        let error = refusal(true, |client| client.write_all(&frame.repeat(3)).unwrap());
        assert!(matches!(error, Error::Unavailable(_) | Error::Invalid(_)));
    }
}
