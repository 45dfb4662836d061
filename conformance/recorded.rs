//! Runs every case on Howdah, and compares its transcript with the answer recorded from real Hadoop.

mod cases;
mod rig;

use rig::script::{Script, on_howdah};
use rig::{Answer, Howdah, Session};

fn check(name: &str, case: impl Fn(&mut Session)) {
    Answer::named(name).check_howdah(&Session::run(&Howdah, case));
}

fn check_fs(name: &str, case: impl Fn(&mut Script)) {
    let mut script = Script::default();
    case(&mut script);
    Answer::named(name).check_howdah(&script.run(name, on_howdah));
}

fn check_hbase_shell(name: &str, script: &str) {
    Answer::named(name).check_howdah(&rig::shell::on_howdah(script));
}

fn check_hbase_tools(name: &str, script: &str) {
    Answer::named(name).check_howdah(&rig::tools::on_howdah(script));
}
