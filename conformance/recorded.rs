//! Runs every case on Howdah, and compares its transcript with the answer recorded from real Hadoop.

mod cases;
mod rig;

use rig::{Answer, Howdah, Session};

fn check(name: &str, case: impl Fn(&mut Session)) {
    Answer::named(name).check_howdah(&Session::run(&Howdah, case));
}
