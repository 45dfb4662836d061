//! happybase gets the same answers from HBase's Thrift server and from Howdah. Its calls are in `thrift/calls.py`.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use crate::hadoop::{beside, installed};
use crate::hbase::CONF;
use crate::rig::Howdah;

/// A Thrift server, which is killed when this is dropped.
struct Thrift {
    process: Child,
    port: u16,
}

impl Thrift {
    fn real() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = Command::new(installed("HBASE_HOME").join("bin/hbase"));
        command.args(["thrift", "start", "-p", &port.to_string()]).env("HBASE_OPTS", "-XX:TieredStopAtLevel=1");
        command.env("HBASE_CONF_DIR", &*CONF).env_remove("HADOOP_CONF_DIR").stdout(Stdio::null()).stderr(Stdio::null());
        let mut server = Self { process: command.spawn().unwrap(), port };
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert_eq!(server.process.try_wait().unwrap(), None, "{command:?}");
            thread::sleep(Duration::from_millis(100));
        }
        server
    }

    /// On the tables that the configuration in this folder names.
    fn own(state: &Path, conf: &Path, options: &[&str]) -> Self {
        let mut command = Howdah::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), state);
        command.args(["hbase", "thrift", "start", "--pick-ports", "--json"]).args(options).env("HBASE_CONF_DIR", conf);
        let mut server = Self { process: command.stdout(Stdio::piped()).spawn().unwrap(), port: 0 };
        let line = BufReader::new(server.process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let announced: serde_json::Value = serde_json::from_str(&line).unwrap();
        server.port = announced["ports"]["thrift"].as_u64().unwrap() as u16;
        server
    }

    fn answers(&self, transport: &str, protocol: &str) -> String {
        let mut python = Command::new(installed("TOOLS_ENVIRONMENT").join("bin/python"));
        python.arg(beside("thrift/calls.py")).args([&self.port.to_string(), transport, protocol]);
        let output = python.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Drop for Thrift {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn happybase_gets_hbase_s_answers() {
    let (right, state) = (Thrift::real().answers("buffered", "binary"), TempDir::new().unwrap());
    assert!(right.lines().count() > 650 && right.matches("-> raises").count() < 50, "{right}");
    let check = |server: &Thrift, transport, protocol| {
        let answers = server.answers(transport, protocol);
        right.lines().zip(answers.lines()).for_each(|(right, own)| assert_eq!(own, right, "{transport}, {protocol}"));
        assert_eq!(answers.len(), right.len());
    };
    let embedded = Thrift::own(state.path(), state.path(), &[]);
    for transport in ["buffered", "framed"] {
        ["binary", "compact"].into_iter().for_each(|protocol| check(&embedded, transport, protocol));
    }
    // Howdah's Thrift in front of real HBase.
    let elsewhere = TempDir::new().unwrap();
    check(&Thrift::own(elsewhere.path(), &CONF, &[]), "framed", "compact");
    assert!(!elsewhere.path().join("home/tables").exists());
}

/// Only root can be two users.
#[test]
fn another_user_is_served_only_if_that_is_allowed() {
    let state = TempDir::new().unwrap();
    let answer = |server: &Thrift, user: u32| {
        let call = r"\x82\x21\x00\x0dgetTableNames\x00";
        let script = format!("exec 3<>/dev/tcp/127.0.0.1/{}; printf '{call}' >&3; head -c 17 <&3", server.port);
        Command::new("bash").args(["-c", &script]).current_dir("/").uid(user).output().unwrap().stdout
    };
    let (own_user, usual) = (rustix::process::geteuid(), Thrift::own(state.path(), state.path(), &[]));
    assert!(answer(&usual, own_user.as_raw()).ends_with(b"getTableNames"));
    if own_user.is_root() {
        assert_eq!(answer(&usual, 65534), b"");
        let open = Thrift::own(state.path(), state.path(), &["--allow-unauthenticated"]);
        assert!(answer(&open, 65534).ends_with(b"getTableNames"));
    }
}
