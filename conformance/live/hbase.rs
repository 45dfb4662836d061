//! Real HBase and its shell. The first case starts the daemon, and `conformance/run` stops it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::rig::{Transcript, shell};

/// The configuration folder of the running daemon.
pub static CONF: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env::var_os("CONFORMANCE_HBASE").expect("CONFORMANCE_HBASE; use conformance/run"));
    let mut daemons = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/hbase/daemons"));
    daemons.arg("start").arg(&folder).env("THRIFT", "no").env("HBASE_OPTS", "-XX:TieredStopAtLevel=1");
    // It then stops at once, without saving tables that are about to be deleted.
    daemons.env("HBASE_SETTINGS", "hbase.shutdown.hook=false");
    // A base that was chosen for HDFS must not give both the same ports.
    let base = env::var("PORT_BASE").ok().map(|base| base.parse::<u16>().expect("PORT_BASE") + 100);
    let output = daemons.envs(base.map(|base| ("PORT_BASE", base.to_string()))).output().unwrap();
    assert!(output.status.success(), "{daemons:?}: {}", String::from_utf8_lossy(&output.stderr));
    folder.join("conf")
});

pub fn shell(script: &str) -> Transcript {
    let home = PathBuf::from(env::var_os("HBASE_HOME").expect("HBASE_HOME"));
    shell::run(Command::new(home.join("bin/hbase")).env("HBASE_CONF_DIR", &*CONF).env_remove("HADOOP_CONF_DIR"), script)
}
