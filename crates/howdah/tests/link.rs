//! `howdah link`, and how a linked command finds its configuration.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const HOWDAH: &str = env!("CARGO_BIN_EXE_howdah");

fn command(scratch: &TempDir, program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(scratch).env("HOWDAH_HOME", scratch.path().join("home")).env_remove("HADOOP_CONF_DIR");
    command
}

fn link(scratch: &TempDir) -> Output {
    command(scratch, HOWDAH).args(["link", "hadoop"]).output().unwrap()
}

fn default_fs(command: &mut Command) -> String {
    String::from_utf8(command.args(["getconf", "-confKey", "fs.defaultFS"]).output().unwrap().stdout).unwrap()
}

#[test]
fn a_link_finds_its_configuration_however_it_is_reached() {
    let scratch = TempDir::new().unwrap();
    let at = |path: &str| scratch.path().join(path);
    assert!(link(&scratch).status.success());
    assert!(at("hadoop/share/hadoop/tools/lib/hadoop-streaming-3.4.2.jar").is_file());
    ["usr/bin", "usr/etc/hadoop", "empty"].iter().for_each(|folder| fs::create_dir_all(at(folder)).unwrap());
    symlink("../../hadoop/bin/hdfs", at("usr/bin/hdfs")).unwrap();

    let hdfs = || command(&scratch, at("hadoop/bin/hdfs"));
    assert_eq!(default_fs(&mut hdfs()), "hdfs:///\n");
    assert_eq!(default_fs(command(&scratch, "hdfs").env("PATH", at("usr/bin"))), "hdfs:///\n");
    assert_eq!(default_fs(hdfs().env("HADOOP_CONF_DIR", "empty")), "file:///\n");
    let options = ["--loglevel", "WARN", "--config", "hadoop/etc/hadoop"];
    assert_eq!(default_fs(hdfs().env("HADOOP_CONF_DIR", "empty").args(options)), "hdfs:///\n");
    assert_eq!(default_fs(hdfs().args(["--config", "mistyped"])), "");
}

#[test]
fn nothing_of_the_users_is_replaced() {
    let scratch = TempDir::new().unwrap();
    let at = |path: &str| scratch.path().join("hadoop").join(path);
    fs::create_dir_all(at("bin")).unwrap();
    fs::write(at("bin/yarn"), "real").unwrap();
    assert!(!link(&scratch).status.success());
    assert!(fs::read(at("bin/yarn")).unwrap() == b"real" && !at("etc").exists());

    fs::remove_file(at("bin/yarn")).unwrap();
    symlink("/moved/away/howdah", at("bin/yarn")).unwrap();
    assert!(link(&scratch).status.success() && at("bin/yarn").exists());
    fs::write(at("etc/hadoop/core-site.xml"), "edited").unwrap();
    assert!(String::from_utf8_lossy(&link(&scratch).stdout).contains("Kept your"));
    assert_eq!(fs::read(at("etc/hadoop/core-site.xml")).unwrap(), b"edited");
}
