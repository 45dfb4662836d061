//! Layers, secrets, shipped files, limits and the home.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use howdah_conf::{Configuration, GenericOptions, Home, ShippedFile, Uri, redact_url, user_name};
use tempfile::tempdir;

fn document(properties: &[(&str, &str, bool)]) -> String {
    let property = |(name, value, is_final): &(&str, &str, bool)| {
        format!("<property><name>{name}</name><value>{value}</value><final>{is_final}</final></property>\n")
    };
    format!("<configuration>\n{}</configuration>", properties.iter().map(property).collect::<String>())
}

fn parse(conf: &mut Configuration, args: &[&str]) -> howdah_conf::Result<Vec<String>> {
    GenericOptions::parse(conf, &args.iter().map(|arg| arg.to_string()).collect::<Vec<_>>())
}

fn load(bytes: impl AsRef<[u8]>) -> howdah_conf::Result<Configuration> {
    let dir = tempdir().unwrap();
    fs::write(dir.path().join("core-site.xml"), bytes).unwrap();
    Configuration::load_from(dir.path())
}

#[test]
fn a_task_sees_final_site_values_over_options() {
    let mut conf = load(document(&[("a", "site", true), ("b", "site", false), ("c", "site", true)])).unwrap();
    let dir = tempdir().unwrap();
    let job = dir.path().join("job.xml");
    fs::write(&job, document(&[("a", "file", false), ("b", "file", false), ("d", "file", true)])).unwrap();
    parse(&mut conf, &["-Dc=option", "-Dd=option", "-conf", job.to_str().unwrap()]).unwrap();
    let values = |conf: &Configuration| ["a", "b", "c", "d"].map(|key| conf.require(key).unwrap());
    assert_eq!(values(&conf), ["site", "file", "option", "option"]);

    let travelled: Configuration = serde_json::from_str(&serde_json::to_string(&conf).unwrap()).unwrap();
    assert_eq!(travelled, conf);
    assert!(travelled.is_final("a") && !travelled.is_final("b"));
    assert_eq!(values(&travelled.for_job()), ["site", "file", "site", "option"]);
}

#[test]
fn defaults_are_values_but_are_not_set() {
    let mut conf = Configuration::default();
    assert_eq!(conf.require("hadoop.tmp.dir").unwrap(), format!("/tmp/hadoop-{}", user_name()));
    assert!(!conf.is_set("mapreduce.job.reduces"));
    conf.set("mapred.reduce.tasks", 1);
    assert!(conf.is_set("mapreduce.job.reduces"));
    conf.unset("mapred.reduce.tasks");
    assert!(conf.require("mapreduce.job.reduces").unwrap_err().to_string().contains("-D mapreduce.job.reduces="));
}

#[test]
fn the_environment_is_expanded_but_a_literal_is_not() {
    let mut conf = Configuration::default();
    conf.set("name", "${env.CARGO_PKG_NAME:-none}");
    conf.set_literal("regex", "a${name}");
    conf.set("both", "${regex} ${name}");
    assert_eq!(conf.require("regex").unwrap(), "a${name}");
    assert_eq!(conf.require("both").unwrap(), "a${name} howdah-conf");
}

#[test]
fn numbers_must_fit() {
    let mut conf = Configuration::default();
    for (text, bytes) in [("256MB", 256 << 20), ("1GiB", 1 << 30), ("2 kb", 2048), ("7B", 7)] {
        conf.set("size", text);
        assert_eq!(conf.get_size("size").unwrap(), Some(bytes));
    }
    conf.set("n", -1);
    assert_eq!(conf.get_int("n", 0u32).unwrap_err().to_string(), "n is \"-1\", but must be zero or more");
    assert!(conf.get_size("n").is_err());
    conf.set("n", 256);
    assert!(conf.get_int("n", 0u8).is_err());
}

#[test]
fn secrets_are_never_shown() {
    let mut conf = Configuration::default();
    conf.set("hadoop.security.sensitive-config-keys", "^my[.]key$");
    let secret_keys = ["db.password", "fs.s3a.bucket.b.secret.key", "javax.jdo.option.ConnectionPassword", "my.key"];
    for key in secret_keys {
        conf.set(key, "hunter2");
        conf.set("indirect", format!("${{{key}}}"));
        for asked in [key, "indirect"] {
            let error = conf.get_int(asked, 0).unwrap_err();
            assert!(!format!("{error} {error:?}").contains("hunter2"), "{error}");
        }
    }
    conf.set("url", "jdbc:mysql://me:hunter2@host/db");
    let shown = format!("{conf:?}");
    assert!(!shown.contains("hunter2") && shown.contains("me:<redacted>@host/db"), "{shown}");
    assert_eq!(conf.redact("other", "plain"), "plain");

    for broken in ["a&hunter2;", "a<hunter2>b", "a<hunter2:b/>"] {
        let error = load(document(&[("db.password", broken, false)])).unwrap_err().to_string();
        assert!(error.contains("core-site.xml, line 2") && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn passwords_in_urls_are_masked() {
    for (url, shown) in [
        ("s3a://id:se/c@ret@bucket/key", "s3a://id:<redacted>@bucket/key"),
        ("jdbc:postgresql://h/db?user=u&password=p&ssl=1", "jdbc:postgresql://h/db?user=u&password=<redacted>&ssl=1"),
        ("jdbc:sqlserver://h;Password={a;b};x=1", "jdbc:sqlserver://h;Password=<redacted>;x=1"),
        ("jdbc:oracle:thin:scott/tiger@h:1521:db", "jdbc:oracle:thin:scott/<redacted>@h:1521:db"),
        ("hdfs://me@host:8020/a", "hdfs://me@host:8020/a"),
    ] {
        assert_eq!(redact_url(url), shown);
    }
}

#[test]
fn shipped_names_survive_separators() {
    let dir = tempdir().unwrap();
    let folder = dir.path().to_str().unwrap();
    fs::write(dir.path().join("a, #${b} 5%"), "").unwrap();
    let mut conf = Configuration::default();
    conf.set("mapred.cache.files", "hdfs://host/words#dictionary");
    let list = format!("{folder}/a%2C %23${{b}} 5%");
    parse(&mut conf, &["-files", &list, "-files", &list, "-archives", &format!("{folder}#lib")]).unwrap();
    let file = |uri: &str, alias: &str| ShippedFile { uri: uri.into(), alias: alias.into() };
    let local = file(&format!("file:{folder}/a, #${{b}} 5%"), "a, #${b} 5%");
    assert_eq!(conf.shipped_files().unwrap(), [file("hdfs://host/words", "dictionary"), local]);
    assert_eq!(conf.shipped_archives().unwrap(), [file(&format!("file:{folder}"), "lib")]);

    for alias in ["..", "/etc/x", "a/../../x", "%2E%2E/x", "."] {
        conf.set("tmpfiles", format!("file:/a#{alias}"));
        assert!(conf.shipped_files().unwrap_err().to_string().contains("inside the task's folder"), "{alias}");
    }
}

#[test]
fn a_colon_in_a_name_is_not_a_scheme() {
    for plain in ["at-12:00.log", "in/a:/b", "12:/x", "./c:/x"] {
        assert!(Uri::parse(plain).scheme.is_none(), "{plain}");
    }
    let uri = Uri::parse("hdfs://host:1");
    assert_eq!((uri.scheme, uri.authority, uri.path), (Some("hdfs"), "host:1", "/"));
}

#[test]
fn other_encodings_are_read() {
    let text = document(&[("a", "é", false)]);
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{text}").chars().map(|c| c as u8).collect();
    for bytes in [utf16, latin1] {
        assert_eq!(load(bytes).unwrap().require("a").unwrap(), "é");
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    let refusal = |text: String| load(text).unwrap_err().to_string();
    assert!(refusal("<c><include href='core-site.xml'/></c>".into()).contains("include itself"));
    assert!(refusal(" ".repeat(17 << 20)).contains("16 MiB"));
    assert!(refusal("<a>".repeat(1 << 20)).contains("core-site.xml"));
    assert!(Configuration::load_from(Path::new("no/such/folder")).unwrap_err().to_string().contains("no/such/folder"));
}

#[test]
fn mutated_files_and_options_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let seed = document(&[("a", "${b}é${env.X:-${a}}", true), ("b", "<![CDATA[0x1f]]>&amp;", false)]).into_bytes();
    let mut accepted = 0;
    for _ in 0..500 {
        let mut bytes = seed.clone();
        let at = rng.usize(..bytes.len());
        bytes[at] = rng.choice(*b"<>/&;${}-:x \xff").unwrap();
        accepted += load(bytes).map_or(0, |conf| usize::from(conf.get("a").is_ok()));
    }
    assert!((1..500).contains(&accepted));

    let pieces = ["${", "}", "a", "b", "env.", ":-", "é", "=", "-", "0x", "9", "k", "\"", "://", "@", "#", "%", ","];
    for _ in 0..3000 {
        let mut text = || (0..rng.usize(..7)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>();
        let mut conf = Configuration::default();
        let _ = parse(&mut conf, &[&format!("-Da={}", text()), "-D", &text(), "-fs", &text(), &text()]);
        conf.set_literal("b", text());
        conf.set("tmpfiles", text());
        let _ = (conf.get_int("a", 0), conf.get_size("a"), conf.get_f64("a", 0.0), conf.default_fs());
        assert!(conf.shipped_files().iter().flatten().all(|file| !file.alias.starts_with('/')));
    }
}

#[test]
fn the_home_is_private_and_made_on_first_use() {
    let dir = tempdir().unwrap();
    let home = Home::at(&dir.path().join("data/howdah")).unwrap();
    assert!(!home.path().exists());
    assert!(home.folder("jobs").unwrap().is_dir());
    assert_eq!(fs::metadata(home.path()).unwrap().permissions().mode() & 0o777, 0o700);
    assert!(home.folder("../x").is_err() && home.folder("/x").is_err());
}
