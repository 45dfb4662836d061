//! What stops a load, what it says, and what becomes of bad lines that are skipped.

use howdah_store::Family;

use crate::Site;

fn assert_names(error: howdah_mapreduce::Error, parts: &[&str]) {
    let message = error.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} should be in: {message}");
}

#[test]
fn importtsv_names_the_line_the_cause_and_the_way_out() {
    let long_key = format!("{}\ta\n", "k".repeat(32_768));
    let cases: &[(&str, &str, &[&str])] = &[
        ("k\t1\n\nl\t1\t2\t3\n", "", &["/in, line 3", "4 fields, but 3", "skip.bad.lines=true"]),
        ("k,1,2\n", "", &["line 1", "-Dimporttsv.separator=','"]),
        ("Report\nk\t1\t2\n", "", &["line 1", "title"]),
        ("k;1,5;2\n", "separator=,", &["line 1", "wrong separator", "';'"]),
        ("k,1,2\n", "skip.bad.lines=true", &["separator", "nothing was loaded"]),
        ("k\t1\n\t1\n", "", &["line 2", "row key"]),
        (&long_key, "", &["line 1", "32767"]),
        ("k,1,2\nl,\"1,5\",2\n", "separator=, skip.bad.lines=true", &["line 2", "quoting=csv", "quoting=none"]),
        ("k,\"1\n\",2\nl,\"1,2\nm,1,2\n", "separator=, quoting=csv skip.bad.lines=true", &["line 3", "never closed"]),
        ("k,\"1\"2,3\n", "separator=, quoting=csv", &["line 1", "closing quote"]),
        ("id\tcity\tname\n", "", &["line 1", "another order", "header=true", "header=false"]),
        ("id\tvorname\tort\n1\tNoor\tLeeds\n", "", &["line 1", "header"]),
        ("k\tnoon\tx\n", "columns=KEY,TS,f:a", &["line 1", "`noon`"]),
        ("k\t-1\tx\n", "columns=KEY,TS,f:a", &["line 1", "-1"]),
        ("k\t1700000000\tx\n", "columns=KEY,TS,day:a", &["line 1", "TTL", "seconds"]),
        ("k\tx\n", "columns=KEY,day:a timestamp=1700000000", &["TTL", "seconds"]),
        ("k\t5\t60\tx\n", "columns=KEY,TS,HBASE_CELL_TTL,f:a", &["line 1", "TTL"]),
        ("k\tx\n", "columns=KEY,g:a", &["no family g", "day, f"]),
        ("k\tx\n", "columns=f:a,f:b", &["HBASE_ROW_KEY"]),
        ("k\tx\n", "columns=KEY,f:a,HBASE_CELL_VISIBILITY", &["labels"]),
        ("k\tx\n", "mapper.class=my.Mapper", &["my.Mapper"]),
        ("PK\x03\x04", "", &["/in", "workbook"]),
    ];
    for (text, options, parts) in cases {
        let site =
            Site::new(text).with_table([Family::new("f"), Family { ttl: Some(86_400), ..Family::new("day") }], &[]);
        assert_names(site.importtsv(&format!("columns=KEY,f:name,f:city {options}")).expect_err(text), parts);
        assert_eq!(site.table(), "");
    }
}

#[test]
fn load_does_too_and_creates_no_table() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("", "", &["empty"]),
        ("1,Noor\n2,Pavel\n", "", &["line 1", "--columns", "--header"]),
        ("id,a,a\n", "", &["line 1", "`a` is there twice"]),
        ("id,a,cf:a\n", "", &["twice"]),
        ("id,a\n", "--key nr", &["`nr`", "id, a"]),
        ("id,a;b\nk,1;2\n", "", &["','", "';'", "--separator"]),
        ("id, a\nk, 1\n", "", &["a space follows", "', '", "--separator"]),
        ("just words\nand more\n", "", &["--separator"]),
        ("id,a,\nk,1,\nl,1,2\n", "", &["line 3", "field 3", "--skip-bad-lines"]),
        ("id,a\nk,\"1\n2\n3\"\nl,1,2\n", "", &["line 5", "3 fields"]),
        ("id\ta\nk\t\"1\"\n", "", &["line 2", "--quoting csv", "--quoting none"]),
        ("{\"id\":1,\"a\":1}\n{\"id\":2,}\n", "", &["line 2", "JSON"]),
        ("{\"id\":1,\"a\":1}\n{\"a\":2}\n", "", &["line 2", "\"id\""]),
        ("[{\"id\":1}]\n", "--format jsonl", &["jq"]),
        (":key,../x:a\nk,1\n", "", &["../x"]),
        ("{\":key\":\"k\"}\n{\":key\":\"k\",\"../x:a\":1}\n", "", &["line 2", "../x"]),
        ("i\0d\0,\0n\0a\0m\0e\0\n\0", "", &["UTF-16"]),
    ];
    for (text, options, parts) in cases {
        let site = Site::new(text);
        assert_names(site.load(options).expect_err(text), parts);
        assert_eq!(site.cells(), None);
    }
}

#[test]
fn an_error_names_a_file_that_is_read_from_a_copy() {
    let text: Vec<u8> = "\u{feff}id,a\nk,1,2\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_names(Site::new(text).load("").unwrap_err(), &["/in, line 2"]);
}

#[test]
fn skipped_lines_are_counted_and_saved_in_order() {
    let site = Site::new("z\ta\t1\nk\t1\ny\n\tx\n").with_table([Family::new("f")], &[]);
    site.importtsv("columns=KEY,f:a skip.bad.lines=true log.bad.lines=true").unwrap();
    assert_eq!(site.table(), "k f:a=1");
    assert_eq!(site.disk.path("/rejects").read().unwrap(), b"z\ta\t1\ny\n\tx\n");
    assert_eq!(["Bad Lines", "Too Many Fields", "No Separator"].map(|name| site.counter(name)), [3, 1, 1]);
    assert!(site.log().contains("at byte 10") && site.log().contains("3 bad line(s)"), "{}", site.log());
    site.importtsv("columns=KEY,f:a,f:b skip.bad.lines=true").unwrap();
    assert_eq!(site.disk.path("/rejects.1").read().unwrap(), b"y\n\tx\n");
    assert!(site.log().contains("/rejects.1"), "{}", site.log());
}

#[test]
fn a_row_or_an_open_quote_past_the_limit_is_refused_but_a_repeated_key_is_not() {
    let mut site =
        Site::new((0..5000).map(|n| format!("k\t{n}\tx\n")).collect::<String>()).with_table([Family::new("f")], &[]);
    site.conf.set("howdah.record.limit", "4k");
    assert_names(site.importtsv("columns=KEY,TS,f:a").unwrap_err(), &["key: k", "howdah.record.limit"]);
    site.importtsv("columns=KEY,f:n,f:a").unwrap();
    assert_eq!((site.table().as_str(), site.counter("Repeated Keys")), ("k f:a=x | k f:n=4999", 4999));

    let mut site = Site::new(format!("id,a\nk,\"{}", "line\n".repeat(100_000)));
    site.conf.set("howdah.record.limit", "4k");
    assert_names(site.load("").unwrap_err(), &["line 2", "still open"]);
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let samples = [
        "\u{feff}id,a,f:b\r\n1,\"x\"\"\ny\",2\n",
        ":key\t:timestamp\tf:a\n\\x00\t5\t\"\"\n",
        "{\"id\":1,\"a\":[{\"b\":\"\\n\"}]}\n",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..300 {
        let mut text = samples[round % 3].as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let (at, bytes) = (random.usize(..text.len()), b"\",\t\n\r;:\\{}x0\xff\0");
            text.splice(at..at + random.usize(..2), (0..random.usize(..3)).map(|_| bytes[random.usize(..bytes.len())]));
        }
        let site = Site::new(&text);
        let results = [site.load(""), site.importtsv("columns=f:a,KEY,f:b separator=, quoting=csv bulk.output=/out")];
        for error in results.into_iter().filter_map(Result::err) {
            assert!(!error.to_string().contains("panicked"), "{}: {error}", text.escape_ascii());
        }
    }
}
