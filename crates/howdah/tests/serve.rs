//! `howdah serve`, and HBase's scripts around it.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

/// A shell with a linked installation on its PATH. Its servers are stopped when it is dropped.
struct Installation(TempDir);

impl Installation {
    fn new() -> Self {
        let installation = Self(TempDir::new().unwrap());
        installation.ok("$HOWDAH link hbase");
        installation
    }

    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        let setup = "exec 2>&1; export HOWDAH_HOME=$PWD/home PATH=$PWD/hbase/bin:$PWD/hbase/sbin:$PATH";
        shell.args(["-ec", &format!("{setup}\n{script}")]).current_dir(&self.0);
        shell.env("HOWDAH", env!("CARGO_BIN_EXE_howdah")).env_remove("HADOOP_CONF_DIR").env_remove("HBASE_CONF_DIR");
        shell
    }

    fn expect(&self, script: &str, succeeds: bool) -> String {
        let output = self.shell(script).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        assert_eq!(output.status.success(), succeeds, "{script}: {text}");
        text
    }

    fn ok(&self, script: &str) -> String {
        self.expect(script, true)
    }

    fn refuses(&self, script: &str, phrase: &str) {
        let text = self.expect(script, false);
        assert!(text.contains(phrase), "{script}: {text}");
    }

    /// Writes `hbase-site.xml`, with free ports for all services. Returns those.
    fn configure(&self, settings: &[(&str, String)]) -> [u16; 5] {
        let ports = [(); 5].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|free| port_of(&free));
        let keys = ["zookeeper.property.clientPort", "master.port", "regionserver.port", "regionserver.thrift.port"];
        let own = keys.into_iter().chain(["master.info.port"]).zip(ports.map(|port| port.to_string()));
        let xml: String = own
            .chain(settings.to_vec())
            .map(|(key, v)| format!("<property name='hbase.{key}' value='{v}'/>"))
            .collect();
        fs::write(self.0.path().join("hbase/conf/hbase-site.xml"), format!("<configuration>{xml}</configuration>"))
            .unwrap();
        ports
    }
}

impl Drop for Installation {
    fn drop(&mut self) {
        let _ = self.shell("stop-hbase.sh").output();
    }
}

fn port_of(listener: &TcpListener) -> u16 {
    listener.local_addr().unwrap().port()
}

fn page(port: u16, path: &str) -> String {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    write!(stream, "GET {path} HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
    io::read_to_string(stream).unwrap()
}

fn signal(announced: &Value, signal: Signal) {
    kill_process(Pid::from_raw(announced["pid"].as_i64().unwrap() as i32).unwrap(), signal).unwrap();
}

#[test]
fn a_pseudo_distributed_tutorial_runs_as_typed() {
    let shell = Installation::new();
    let hdfs = format!("hdfs://localhost:{}", port_of(&TcpListener::bind("127.0.0.1:0").unwrap()));
    let [.., status_port] = shell.configure(&[
        ("cluster.distributed", "true".into()),
        ("rootdir", format!("{hdfs}/hbase")),
        ("zookeeper.quorum", "localhost".into()),
    ]);
    assert!(shell.ok("$HOWDAH status").contains("Tables are in the HBase at localhost:"));
    shell.refuses("hbase thrift start --pick-ports -Dhbase.client.retries.number=1", "cannot reach HBase");
    assert!(shell.ok("start-hbase.sh").contains(&format!("http://localhost:{status_port}/")));
    for again in
        ["start-hbase.sh", "hbase-daemon.sh start thrift -f -c --infoport 9095", "hbase master start --background"]
    {
        assert!(shell.ok(again).contains("running already"));
    }
    shell.ok(&format!(
        "echo \"create 't','f'; put 't','r','f:a','seen'\" | hbase shell -n; hadoop fs -mkdir {hdfs}/made"
    ));
    assert!(page(status_port, "/rows?table=t").contains("seen") && page(status_port, "/files").contains("made"));
    let status = shell.ok("$HOWDAH status; hbase-daemon.sh stop thrift; hbase-daemon.sh status master");
    for phrase in ["A server (pid", "names an address that is bound", "Thrift is part of the server"] {
        assert!(status.contains(phrase), "{status}");
    }

    assert!(shell.ok("stop-hbase.sh; stop-hbase.sh").ends_with(").\nNo server is running on this home.\n"));
    shell.refuses("hbase-daemon.sh status master", "not running");
    assert!(shell.ok("echo \"scan 't'\" | hbase shell -n; cat home/servers/server.log").ends_with(" stopped\n"));
}

#[test]
fn another_hbase_s_configuration_starts_and_binds_nothing() {
    let (shell, other) = (Installation::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = port_of(&other);
    for (key, value, phrase) in [
        ("rootdir", format!("hdfs://localhost:{port}/hbase"), "perhaps a real NameNode"),
        ("rootdir", "hdfs://cluster.invalid/hbase".into(), "keeps its tables in Howdah's home"),
        ("zookeeper.quorum", "cluster.invalid".into(), "has only the tables of this home"),
        ("zookeeper.property.clientPort", port.to_string(), "cannot listen on 127.0.0.1"),
        ("security.authentication", "kerberos".into(), "Kerberos, which is not supported"),
    ] {
        shell.configure(&[("zookeeper.quorum", "localhost".into()), (key, value)]);
        shell.refuses("start-hbase.sh", phrase);
    }
    let status = shell.ok("$HOWDAH status");
    assert!(status.contains("No server is running") && !status.contains("stands for"), "{status}");
    shell.refuses("hbase-daemon.sh start rest", "`rest` is not supported");
    shell.refuses("hbase thrift start -http", "`thrift -http` is not supported");
}

#[test]
fn servers_on_picked_ports_share_a_home_and_a_killed_one_is_forgotten() {
    let shell = Installation::new();
    let mut foreground = shell.shell("exec $HOWDAH serve --pick-ports --json").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(foreground.stdout.take().unwrap()).lines();
    let first: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
    let second: Value = serde_json::from_str(&shell.ok("start-hbase.sh --pick-ports --json")).unwrap();
    for server in [&first, &second] {
        assert!(page(server["ports"]["status"].as_u64().unwrap() as u16, "/health").ends_with("\r\n\r\nok\n"));
    }
    signal(&first, Signal::KILL);
    foreground.wait().unwrap();
    assert_eq!(shell.ok("$HOWDAH serve --stop"), format!("Stopped the server (pid {}).\n", second["pid"]));
}

#[test]
fn sigterm_ends_it_well_and_a_second_daemon_with_it() {
    let shell = Installation::new();
    shell.configure(&[]);
    let mut daemons = ["master", "thrift"]
        .map(|name| shell.shell(&format!("exec hbase {name} start --json")).stdout(Stdio::piped()).spawn().unwrap());
    let mut outputs = daemons.each_mut().map(|daemon| BufReader::new(daemon.stdout.take().unwrap()).lines());
    let [first, second] = outputs.each_mut().map(|lines| lines.next().unwrap().unwrap());
    assert_eq!(first, second);
    signal(&serde_json::from_str(&first).unwrap(), Signal::TERM);
    assert!(daemons.iter_mut().all(|daemon| daemon.wait().unwrap().success()));
}
