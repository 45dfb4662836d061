//! Seeded sequences of commands over a few names, so that most of them meet what the others left.

use crate::check_fs;
use crate::rig::input::Dice;

#[rustfmt::skip]
const COMMANDS: [&str; 26] = [
    "-mkdir P", "-mkdir -p P", "-mkdir -p P P", "-put L P", "-put -f L P", "-put L L P", "-cp G P", "-cp -f G P",
    "-mv G P", "-mv P P", "-rm G", "-rm -r P", "-rm -f G", "-rmdir G", "-touchz P", "-get G got", "-get -f G got",
    "-getmerge -nl G merged", "-cat G", "-ls G", "-du G", "-count G", "-test -d G", "-chmod -R g+w,o-r G",
    "-chgrp staff G", "-setrep 2 G",
];

#[test]
fn sequences() {
    check_fs("fs/random", |s| {
        for (path, content) in [("x", "ex\n"), ("y", "why"), ("a/x", "inner\n"), ("a/b/y", ""), ("got/keep", "")] {
            s.file(path, content);
        }
        for seed in 0..12 {
            let mut dice = Dice(seed);
            s.fs(&format!("-mkdir $D/{seed}\n-put a $D/{seed}"));
            for _ in 0..50 {
                let command = dice.pick(&COMMANDS);
                let words: Vec<_> = command.split(' ').map(|word| fill(word, seed, &mut dice)).collect();
                s.fs(&words.join(" "));
            }
            s.fs(&format!("-ls -R $D/{seed}"));
        }
    });
}

/// `L` becomes a local path, `P` a path in HDFS, and `G` one that may end in a pattern.
fn fill(word: &str, seed: u64, dice: &mut Dice) -> String {
    let names: &[&str] = match word {
        "L" => return dice.pick(&["x", "y", "a", "nope"]).into(),
        "P" => &["a", "b", "x", "y"],
        "G" => &["a", "b", "x", "y", "*", "{a,x}"],
        _ => return word.into(),
    };
    let parent = dice.pick(&["", "", "a/", "a/", "a/b/"]);
    format!("$D/{seed}/{parent}{}", dice.pick(names))
}
