//! Real `hadoop fs` on real HDFS. The first case starts the daemons, and `conformance/run` stops them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use crate::rig::script::{Call, Reply};

/// The configuration folder of the running daemons.
pub static CONF: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env::var_os("CONFORMANCE_HDFS").expect("CONFORMANCE_HDFS; use conformance/run"));
    let mut daemons = Command::new(beside("../hadoop/daemons"));
    succeed(daemons.arg("start").arg(&folder).env("HADOOP_OPTS", "-XX:TieredStopAtLevel=1"));
    folder.join("conf")
});

pub fn fs_shell(calls: &[Call], work: &Path, state: &Path) -> Vec<Reply> {
    let file = |n: usize, extension: &str| state.join(format!("{n}.{extension}"));
    for (n, (args, input)) in calls.iter().enumerate() {
        fs::write(file(n, "args"), args.iter().map(|arg| format!("{arg}\n")).collect::<String>()).unwrap();
        fs::write(file(n, "in"), input).unwrap();
    }
    let home = PathBuf::from(env::var_os("HADOOP_HOME").expect("HADOOP_HOME"));
    let classpath = env::join_paths([CONF.clone(), home.join("etc/hadoop"), home.join("lib/*")]).unwrap();
    let mut java = Command::new("java");
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(classpath);
    java.arg(beside("RunFsShell.java")).arg(state).current_dir(work);
    succeed(java.env("TZ", "UTC").env("LC_ALL", "C.UTF-8").env_remove("HADOOP_USER_NAME"));
    let reply = |n| Reply {
        status: fs::read_to_string(file(n, "status")).unwrap().parse().unwrap(),
        output: fs::read(file(n, "out")).unwrap(),
        errors: fs::read(file(n, "err")).unwrap(),
    };
    (0..calls.len()).map(reply).collect()
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

fn beside(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/live").join(name)
}
