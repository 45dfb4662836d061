//! Stock clients on Howdah's server. Their programs are in `rpc/`.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs, thread};

use tempfile::TempDir;

use crate::hbase;
use crate::rig::{Answer, Howdah, shell};

const PORTS: [&str; 3] = ["zookeeper", "master", "regionserver"];

/// `howdah serve` in a home of its own.
struct Served {
    process: Child,
    folder: TempDir,
    /// In the order of [`PORTS`].
    ports: [u64; 3],
}

impl Served {
    fn start(settings: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let (process, ports) = Self::launch(folder.path(), [0; 3], settings);
        let property =
            |key, value| format!("<property><name>hbase.zookeeper.{key}</name><value>{value}</value></property>");
        let site = property("quorum", "127.0.0.1".into()) + &property("property.clientPort", ports[0].to_string());
        fs::create_dir(folder.path().join("conf")).unwrap();
        fs::write(folder.path().join("conf/hbase-site.xml"), format!("<configuration>{site}</configuration>")).unwrap();
        Self { process, folder, ports }
    }

    fn launch(folder: &Path, ports: [u64; 3], settings: &[&str]) -> (Child, [u64; 3]) {
        let mut command = Howdah::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), folder);
        command.args(["serve", "--json", "--pick-ports"]).env_remove("HBASE_CONF_DIR").stdout(Stdio::piped());
        command.args(PORTS.iter().zip(ports).map(|(name, port)| format!("--{name}-port={port}")));
        let mut process = command.args(settings.iter().map(|setting| format!("-D{setting}"))).spawn().unwrap();
        let line = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().expect("the ports").unwrap();
        let started: serde_json::Value = serde_json::from_str(&line).unwrap();
        (process, PORTS.map(|name| started["ports"][name].as_u64().unwrap()))
    }

    fn kill(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }

    fn conf(&self) -> PathBuf {
        self.folder.path().join("conf")
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.kill();
    }
}

fn program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/live/rpc").join(name)
}

fn hbase_home() -> PathBuf {
    env::var_os("HBASE_HOME").expect("HBASE_HOME; use conformance/run").into()
}

/// HBase's own command, for the server of this configuration folder.
fn hbase(conf: &Path) -> Command {
    let mut command = Command::new(hbase_home().join("bin/hbase"));
    command.env("HBASE_CONF_DIR", conf).env_remove("HADOOP_CONF_DIR");
    command.env("HBASE_OPTS", "-XX:TieredStopAtLevel=1").env("HBASE_LOG_LEVEL", "ERROR");
    command
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// `CONFORMANCE_OPERATIONS` sets how many each of the two clients makes.
#[test]
fn random_operations_give_hbase_s_answers() {
    let (served, count) = (Served::start(&[]), env::var("CONFORMANCE_OPERATIONS").unwrap_or("1000".into()));
    let run = |conf: &Path| output(hbase(conf).arg(program("RandomOperations.java")).args([&count, "1", "2"]));
    let (real, own) = thread::scope(|scope| {
        let real = scope.spawn(|| run(&hbase::CONF));
        let own = run(&served.conf());
        (real.join().unwrap(), own)
    });
    assert!(real.lines().count() > 2 * count.parse::<usize>().unwrap());
    real.lines().zip(own.lines()).for_each(|(real, own)| assert_eq!(own, real));
    assert_eq!(own.len(), real.len());
}

#[test]
fn registries_codecs_leases_bulk_loads_and_refusals() {
    let [staging, elsewhere] = [(); 2].map(|()| TempDir::new().unwrap());
    let folder = format!("hbase.bulkload.staging.dir={}", staging.path().display());
    let served = Served::start(&[&folder, "hbase.client.scanner.timeout.period=1000", "hbase.ipc.max.request.size=8m"]);
    let mut command = hbase(&served.conf());
    command.arg(program("Features.java")).arg(format!("127.0.0.1:{}", served.ports[1]));
    assert_eq!(output(command.args([staging.path(), elsewhere.path()])), "done\n");
}

#[test]
fn the_client_of_hbase_1() {
    let (served, folder) = (Served::start(&[]), hbase_home().with_file_name("hbase-1"));
    let fetch = |group: &str, name: &str, version: &str| {
        let jar = folder.join(format!("{name}-{version}.jar"));
        if !jar.exists() {
            let mut maven = Command::new("mvn");
            maven.args(["-B", "-q", "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy"]);
            maven.arg(format!("-Dartifact={group}:{name}:{version}")).current_dir(&served.folder);
            output(maven.arg(format!("-DoutputDirectory={}", folder.display())));
        }
        jar
    };
    let jars = [
        fetch("org.apache.hbase", "hbase-shaded-client", "1.7.1"),
        fetch("org.apache.htrace", "htrace-core", "3.1.0-incubating"),
        fetch("org.apache.htrace", "htrace-core4", "4.0.1-incubating"),
    ];
    let libraries = fs::read_dir(hbase_home().join("lib")).unwrap().map(|entry| entry.unwrap().path());
    let logging = libraries.filter(|jar| {
        jar.file_name().is_some_and(|name| {
            ["commons-logging", "log4j", "slf4j"].iter().any(|start| name.to_string_lossy().starts_with(start))
        })
    });
    let path = env::join_paths([served.conf()].into_iter().chain(jars).chain(logging)).unwrap();
    let mut java = Command::new("java");
    java.args(["-XX:TieredStopAtLevel=1", "--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp"]).arg(path);
    assert!(output(java.arg(program("OldClient.java"))).ends_with("done\n"));
}

#[test]
fn gohbase() {
    let (served, mut go) = (Served::start(&[]), Command::new("go"));
    go.current_dir(program("gohbase")).args(["run", ".", &format!("127.0.0.1:{}", served.ports[0])]);
    assert_eq!(output(&mut go), "done\n");
}

/// It prints on Howdah what it prints on HBase.
#[test]
fn the_real_shell() {
    let served = Served::start(&[]);
    let scripts =
        [("tables", include_str!("../cases/shell/tables.rb")), ("rows", include_str!("../cases/shell/rows.rb"))];
    for (name, script) in scripts {
        let transcript = shell::run(&mut hbase(&served.conf()), script);
        Answer::compare(&Answer::named(&format!("shell/{name}")).real, "HBase's shell on Howdah", &transcript);
    }
}

/// `CONFORMANCE_KILLS` sets how often.
#[test]
fn a_kill_loses_no_write_and_tears_no_row() {
    let mut served = Served::start(&[]);
    let mut load = hbase(&served.conf());
    let mut load = load.arg(program("Survivor.java")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(load.stdout.take().unwrap()).lines();
    for _ in 0..env::var("CONFORMANCE_KILLS").map_or(5, |kills| kills.parse().unwrap()) {
        assert_eq!(progress.next().expect("the load has failed").unwrap(), "written");
        served.kill();
        served.process = Served::launch(served.folder.path(), served.ports, &[]).0;
    }
    drop(load.stdin.take());
    assert!(load.wait().unwrap().success());
}
