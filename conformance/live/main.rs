//! Runs every case on real Hadoop and on Howdah, and has each read the other's files. Start it with `conformance/run`.

#[path = "../cases/mod.rs"]
mod cases;
mod exchange;
mod hadoop;
mod resident;
#[path = "../rig/mod.rs"]
mod rig;
mod tools;

use std::{env, fs};

use hadoop::Hadoop;
use rig::{Answer, Howdah, Session};

/// Hadoop must still give the recorded answer. Howdah must give it too, or else the one that states its difference.
fn check(name: &str, case: impl Fn(&mut Session)) {
    let answer = Answer::named(name);
    let real = Session::run(&Hadoop, &case);
    if env::var_os("CONFORMANCE_RECORD").is_some() {
        fs::create_dir_all(answer.real.parent().unwrap()).unwrap();
        fs::write(&answer.real, &real.text).unwrap();
    }
    Answer::compare(&answer.real, "Hadoop", &real);
    answer.check_howdah(&Session::run(&Howdah, &case));
}
