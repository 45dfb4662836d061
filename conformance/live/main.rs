//! Runs every case on real Hadoop and on Howdah, and has each read the other's files. Start it with `conformance/run`.

#[path = "../cases/mod.rs"]
mod cases;
mod exchange;
mod hadoop;
mod hbase;
mod hdfs;
mod hfile;
mod java;
mod java_runner;
mod remote;
mod resident;
#[path = "../rig/mod.rs"]
mod rig;
mod rpc;
mod tables;
mod thrift;
mod tools;

use std::{env, fs};

use hadoop::Hadoop;
use rig::script::{Script, on_howdah};
use rig::{Answer, Howdah, Session, Transcript};
use tables::check_hbase_tools;

fn check(name: &str, case: impl Fn(&mut Session)) {
    compare(name, Session::run(&Hadoop, &case), || Session::run(&Howdah, &case));
}

fn check_fs(name: &str, case: impl Fn(&mut Script)) {
    let mut script = Script::default();
    case(&mut script);
    compare(name, script.run(name, hdfs::fs_shell), || script.run(name, on_howdah));
}

fn check_hbase_shell(name: &str, script: &str) {
    compare(name, hbase::shell(script), || rig::shell::on_howdah(script));
}

/// Hadoop must still give the recorded answer. Howdah must give it too, or else the one that states its difference.
fn compare(name: &str, real: Transcript, own: impl FnOnce() -> Transcript) {
    let answer = Answer::named(name);
    if env::var_os("CONFORMANCE_RECORD").is_some() {
        fs::create_dir_all(answer.real.parent().unwrap()).unwrap();
        fs::write(&answer.real, &real.text).unwrap();
    }
    Answer::compare(&answer.real, "Hadoop", &real);
    answer.check_howdah(&own());
}
