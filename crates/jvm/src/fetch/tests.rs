use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use tempfile::TempDir;

use super::*;

const PIN: Pin = Pin {
    group: "org.example",
    artifact: "abc",
    version: "1",
    size: 3,
    sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
};

/// A mirror on loopback that gives `answer` for the jar, and the number of requests that it has had.
fn mirror(answer: &'static str) -> (String, Arc<AtomicUsize>) {
    let (listener, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let (address, count) = (listener.local_addr().unwrap().to_string(), requests.clone());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            assert_eq!(head[0], "GET /maven/org/example/abc/1/abc-1.jar HTTP/1.1");
            count.fetch_add(1, SeqCst);
            write!(stream, "HTTP/1.1 {answer}").unwrap();
        }
    });
    (address, requests)
}

#[test]
fn a_jar_is_fetched_once_however_many_ask() {
    let ((address, requests), folder) = (mirror("200 OK\r\n\r\nabc"), TempDir::new().unwrap());
    let (repository, notices) = (Repository(format!("http://{address}/maven")), AtomicUsize::new(0));
    let fetch = || repository.fetch("jars", &[PIN], folder.path(), &|_| _ = notices.fetch_add(1, SeqCst)).unwrap();
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(fetch))));
    assert_eq!(fs::read(&fetch()[0]).unwrap(), b"abc");
    assert_eq!((requests.load(SeqCst), notices.load(SeqCst)), (1, 1));

    fs::write(&fetch()[0], "a").unwrap();
    assert_eq!(fs::read(&fetch()[0]).unwrap(), b"abc");
}

#[test]
fn a_wrong_answer_leaves_nothing_and_shows_no_password() {
    for (answer, problem) in [
        ("200 OK\r\n\r\nabd", "SHA-256"),
        ("200 OK\r\n\r\nabcd", "SHA-256"),
        ("200 OK\r\nContent-Length: 3\r\n\r\nab", "abc-1.jar"),
        ("404 Not Found\r\n\r\n", "404"),
    ] {
        let ((address, _), folder) = (mirror(answer), TempDir::new().unwrap());
        let repository = Repository(format!("http://me:hunter2@{address}/maven"));
        let result = repository.fetch("jars", &[PIN], folder.path(), &|notice| assert!(!notice.contains("hunter2")));
        let error = result.unwrap_err().to_string();
        assert!(
            error.contains(problem) && error.contains("HOWDAH_MAVEN_MIRROR") && !error.contains("hunter2"),
            "{error}"
        );
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}

#[test]
fn a_folder_can_be_the_mirror() {
    let (source, folder) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    fs::create_dir_all(source.path().join("org/example/abc/1")).unwrap();
    fs::write(source.path().join(PIN.path()), "abc").unwrap();
    let repository = Repository(format!("file://{}", source.path().display()));
    assert_eq!(fs::read(&repository.fetch("jars", &[PIN], folder.path(), &|_| {}).unwrap()[0]).unwrap(), b"abc");
}
