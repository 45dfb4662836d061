//! The status page, the metrics and the health check.

use std::io::{self, Write};
use std::net::Shutdown;

use howdah_conf::Configuration;
use howdah_fs::{Path, Resolver};
use howdah_server::Service;
use howdah_store::{Batch, Family, Schema};

use crate::served::{Served, answers};

const MARKUP: &str = "\"><img src=x>";

fn root(served: &Served) -> Path {
    Resolver::at_home(&Configuration::default(), served.home.clone()).unwrap().resolve("hdfs:///").unwrap()
}

/// Where a page's button for the next one leads.
fn next(page: &str) -> Option<String> {
    Some(page.split_once("rel=\"next\" href=\"")?.1.split_once('"')?.0.replace("&amp;", "&"))
}

#[test]
fn stored_text_and_parameters_stay_text() {
    let (served, bytes) = (Served::new(|_| {}), MARKUP.as_bytes());
    let mut schema = Schema::new("u".parse().unwrap(), [Family::new(MARKUP)]);
    schema.attributes.insert(MARKUP.into(), MARKUP.into());
    served.store.create_table(schema.clone(), vec![bytes.into()]).unwrap();
    served.store.table(&schema.name).unwrap().write(Batch::new().put(bytes, bytes, bytes, None, bytes)).unwrap();
    root(&served).join(MARKUP).write(bytes).unwrap();
    let job = serde_json::json!({
        "version": 1, "id": MARKUP, "name": MARKUP, "state": "failed", "started": "2030-01-01T00:00:00Z", "seconds": 1,
        "inputs": [MARKUP], "output": MARKUP, "threads": 1, "memory": 1, "counters": { MARKUP: { MARKUP: 1 } },
        "tasks": [{ "kind": "map", "number": 0, "subject": MARKUP, "start": 0, "seconds": 1 }],
        "error": format!("stderr: {MARKUP}"),
    });
    std::fs::write(served.home.folder("jobs").unwrap().join("1.json"), job.to_string()).unwrap();

    let pages = ["/", "/table?name=u", "/rows?table=u", "/rows?table=u&from=*&prefix=*&filter=*", "/table?name=*"];
    for path in pages.into_iter().chain(["/files", "/files?path=*", "/files?path=no*", "/jobs", "/job?id=*"]) {
        let page = served.get(&path.replace('*', "%22%3E%3Cimg+src%3Dx%3E"));
        assert!(page.contains("&gt;&lt;img") && !page.contains("<img"), "{path}: {page}");
        assert!(page.contains("Content-Security-Policy: default-src 'none'"));
    }
    assert!(served.get("/job?id=%22%3E%3Cimg+src%3Dx%3E").contains("stderr: &quot;"));
}

#[test]
fn only_reads_under_its_own_names_are_answered() {
    let served = Served::new(|options| options.advertised_host = Some("db.example".into()));
    for (line, headers, status) in [
        ("GET /health", "Host: localhost", 200),
        ("GET /health", "Host: 127.0.0.1:1", 200),
        ("GET /health", "Host: [::1]:16010", 200),
        ("GET /health", "Host: DB.example:80", 200),
        ("GET /", "Host: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document", 200),
        ("GET /", "Host: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: image", 403),
        ("GET /", "Host: other.example:16010", 403),
        ("GET /metrics", "Host: localhost.other.example", 403),
        ("GET /", "Host: localhost:1@other.example", 403),
        ("GET /", "Host: localhost\r\nHost: other.example", 403),
        ("GET /", "Accept: */*", 403),
        ("POST /", "Host: localhost", 405),
        ("GET /nothing", "Host: localhost", 404),
        ("GET /rows?table=u", "Host: localhost", 404),
        ("GET /rows?table=t&filter=Wrong(", "Host: localhost", 400),
    ] {
        let response = served.http(line, headers);
        assert!(response.starts_with(&format!("HTTP/1.1 {status} ")), "{line} {headers}: {response}");
    }
    assert!(served.http("HEAD /", "Host: localhost").ends_with("\r\n\r\n"));
}

#[test]
fn the_row_browser_reaches_each_row_once() {
    let served = Served::new(|_| {});
    let mut batch = Batch::new();
    for byte in 0..=255 {
        batch.put(&[b'\\', b'x', byte, b'&'], b"f", b"", None, format!("({byte})").as_bytes());
    }
    // This row comes in parts.
    (1..5).for_each(|column| _ = batch.put(b"\\x\x07+", b"f", &[column], None, &vec![b'.'; 1 << 20]));
    served.store.table(&"t".parse().unwrap()).unwrap().write(&batch).unwrap();
    let pages = std::iter::successors(Some(served.get("/rows?table=t")), |page| Some(served.get(&next(page)?)));
    let all: String = pages.collect();
    assert!((0..=255).all(|byte| all.matches(&format!("({byte})")).count() == 1));
    assert!(all.len() < 200_000 && all.contains("1.00 MiB in all") && all.contains("more columns"));
}

#[test]
fn the_file_browser_stays_in_the_namespace() {
    let served = Served::new(|_| {});
    let (root, secret) = (root(&served), served.home.path().join("secret"));
    std::fs::write(&secret, "hidden").unwrap();
    std::os::unix::fs::symlink(&secret, root.local().unwrap().join("link")).unwrap();
    let local = secret.to_str().unwrap();
    for path in ["../../secret", "%2E%2E/%2E%2E/secret", "link", "%00", local, &format!("file://{local}")] {
        let page = served.get(&format!("/files?path={path}"));
        assert!(!page.contains("hidden") && !page.contains("200 OK"), "{path}: {page}");
    }
    root.join("long").write(&[&[b'.'; 40_000][..], b"the end"].concat()).unwrap();
    let first = served.get("/files?path=long");
    assert!(!first.contains("the end") && served.get(&next(&first).unwrap()).contains("the end"));
}

#[test]
fn the_metrics_count_calls_and_tables() {
    let served = Served::new(|_| {});
    let mut stream = served.connect(Service::Thrift);
    assert!(answers(&mut stream) && answers(&mut stream));
    let metrics = served.get("/metrics");
    for line in [
        "# TYPE howdah_call_duration_seconds histogram",
        "howdah_call_duration_seconds_bucket{service=\"thrift\",method=\"getTableNames\",le=\"+Inf\"} 2",
        "howdah_call_duration_seconds_count{service=\"thrift\",method=\"getTableNames\"} 2",
        "howdah_call_failures_total{service=\"thrift\",method=\"getTableNames\"} 0",
        "howdah_table_regions{table=\"t\"} 2",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in {metrics}");
    }
}

#[test]
fn changed_requests_get_an_answer_or_none() {
    let (served, mut rng) = (Served::new(|_| {}), fastrand::Rng::with_seed(5));
    for _ in 0..500 {
        let paths = ["/rows?table=t&from=%5Cx41&filter=PageFilter(1)", "/files?path=/tmp&offset=1", "/job?id=1"];
        let mut request = format!("GET {} HTTP/1.1\r\nHost: [::1]:1\r\n\r\n", rng.choice(paths).unwrap()).into_bytes();
        let at = rng.usize(..request.len());
        request[at] = rng.u8(..);
        let mut stream = served.connect(Service::Status);
        let _ = stream.write_all(&request).and_then(|()| stream.shutdown(Shutdown::Write));
        let response = io::read_to_string(stream).unwrap_or_default();
        let is_legal = matches!(httparse::Request::new(&mut [httparse::EMPTY_HEADER; 4]).parse(&request), Ok(status) if status.is_complete());
        assert_eq!(response.starts_with("HTTP/1.1 "), is_legal, "{}", request.escape_ascii());
    }
}
