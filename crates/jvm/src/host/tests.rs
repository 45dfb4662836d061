use std::fs;
use std::io::BufRead;

use tempfile::TempDir;

use super::*;

fn host(folder: &TempDir) -> Host {
    Host::new(Configuration::default(), Home::at(folder.path()).unwrap()).unwrap()
}

fn encode(request: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    wire::write(&mut bytes, &request.split(' ').map(String::from).collect::<Vec<_>>()).unwrap();
    bytes
}

/// The fields of a request and of its reply have spaces between them.
fn ask(host: &mut Host, request: &str) -> String {
    let mut reply = Vec::new();
    host.serve(&encode(request)[..], &mut reply).unwrap();
    let mut bytes = &reply[..];
    let mut fields = Request::read(&mut bytes).unwrap().unwrap();
    assert!(bytes.fill_buf().unwrap().is_empty());
    std::iter::from_fn(|| fields.next::<String>().ok()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_file_has_the_attributes_that_java_gave_it() {
    let folder = TempDir::new().unwrap();
    let mut host = host(&folder);
    let file = folder.path().join("hdfs/files/a/b");
    assert_eq!(ask(&mut host, "create hdfs:/// /../a/b false 384 2 1024"), format!("ok {}", file.display()));
    fs::write(file, "abc").unwrap();
    assert_eq!(ask(&mut host, "change hdfs:/// /a/b ann staff   5000 6000"), "ok");
    assert_eq!(ask(&mut host, "list hdfs:/// /a"), "ok b 3 false 2 1024 5000 6000 384 ann staff");
    assert_eq!(ask(&mut host, "create hdfs:/// /a/b false 384 2 1024"), "exists /a/b already exists");
    assert_eq!(ask(&mut host, "delete hdfs:/// /a false"), "not-empty /a");
    assert_eq!(ask(&mut host, "delete hdfs:/// / true"), "ok false");
    assert!(ask(&mut host, "mount hdfs://cluster.invalid /").starts_with("failed"));
    assert!(ask(&mut host, "hello 0").contains("another version"));
}

#[test]
fn an_output_folder_appears_only_when_it_is_committed() {
    let folder = TempDir::new().unwrap();
    let (mut host, out) = (host(&folder), folder.path().join("work/out"));
    let begin = |host: &mut Host| {
        let staging = ask(host, &format!("begin file:/// {}", out.display()));
        fs::write(Path::new(staging.strip_prefix("ok ").unwrap()).join("part"), "x").unwrap();
    };
    let names = |folder: &Path| fs::read_dir(folder).unwrap().count();

    begin(&mut host);
    assert!(ask(&mut self::host(&folder), &format!("begin file:/// {}", out.display())).contains("another job"));
    drop(host);
    assert_eq!((names(&folder.path().join("work")), names(&folder.path().join(cache::RUNS))), (0, 0));

    for made_by_a_script in [false, true] {
        let mut host = self::host(&folder);
        begin(&mut host);
        assert!(!out.exists());
        if made_by_a_script {
            fs::create_dir_all(out.join("side")).unwrap();
        }
        assert_eq!(ask(&mut host, &format!("commit file:/// {}", out.display())), "ok");
        assert_eq!((names(&out), names(&folder.path().join("work"))), (1 + usize::from(made_by_a_script), 1));
        fs::remove_dir_all(&out).unwrap();
    }
}

#[test]
fn the_embedded_tables_get_one_private_server_and_a_cluster_gets_none() {
    let folder = TempDir::new().unwrap();
    let mut host = host(&folder);
    assert_eq!(ask(&mut host, "tables zookeeper.invalid 2181"), "ok");
    assert!(!folder.path().join("tables").exists());
    let server = ask(&mut host, "tables embedded.invalid 2181");
    assert!(server.starts_with("ok localhost ") || server.starts_with("ok 127.0.0.1 "), "{server}");
    assert_eq!(ask(&mut host, "tables  2181"), server);
}

#[test]
fn a_damaged_request_is_answered_or_ends_the_conversation() {
    let (folder, mut random) = (TempDir::new().unwrap(), fastrand::Rng::with_seed(8));
    let mut host = host(&folder);
    let requests = ["mkdirs hdfs:/// /a 493", "status hdfs:/// /a", "change hdfs:/// /a a b 1 1 1 1", "hello 1"];
    for _ in 0..2000 {
        let (mut bytes, mut reply) = (encode(requests[random.usize(..requests.len())]), Vec::new());
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
        assert!(host.serve(&bytes[..], &mut reply).is_err() || !reply.is_empty());
    }
}
