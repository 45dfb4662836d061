//! Paths, globs and input files. `recorded/globs.tsv` holds real Hadoop 3.4.2's answers; see `recorded/Record.java`.

use std::os::unix::fs::symlink;

use howdah_conf::Configuration;
use howdah_fs::{MemoryFs, Path, Resolver, Result, Status, Subfolders, escape_glob, split_list};

/// Patterns that Hadoop trips over as it makes regular expressions of them, and what they match here.
const DIFFERENCES: [(&str, &str); 2] = [(r"\a*", "<a ab>"), ("x/[{]", "<>")];

fn fill(root: &Path) {
    for file in include_str!("recorded/tree.txt").lines().map(|name| root.join(name)) {
        file.parent().unwrap().mkdirs().unwrap();
        file.create().unwrap();
    }
}

/// The recorded tree in a working folder whose own name looks like a pattern.
fn on_disk() -> (tempfile::TempDir, Resolver) {
    let guard = tempfile::tempdir().unwrap();
    let resolver = Resolver::new(&Configuration::default()).unwrap();
    let root = resolver.resolve(guard.path().to_str().unwrap()).unwrap().join("[w]{o,r}k*");
    fill(&root);
    (guard, resolver.with_working_folder(root))
}

fn in_memory() -> Resolver {
    let fs = MemoryFs::new();
    fill(&fs.path("/work"));
    Resolver::in_memory(&fs).with_working_folder(fs.path("/work"))
}

fn show(resolver: &Resolver, answer: Result<Vec<Status>>) -> String {
    let root = resolver.resolve(".").unwrap().as_str().len() + 1;
    match answer {
        Ok(found) => {
            let names: Vec<_> = found.iter().map(|status| status.path.as_str().get(root..).unwrap_or("")).collect();
            format!("<{}>", names.join(" "))
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn globs_and_inputs_are_hadoops() {
    let (_guard, local) = on_disk();
    let mut wrong = Vec::new();
    for resolver in [local, in_memory()] {
        for line in include_str!("recorded/globs.tsv").lines() {
            let (pattern, recorded) = line.split_once('\t').unwrap();
            if let Some((_, ours)) = DIFFERENCES.iter().find(|(odd, _)| *odd == pattern) {
                assert_eq!(show(&resolver, resolver.glob(pattern)), *ours);
                continue;
            }
            let input = |recursive| resolver.input_files(&[pattern.to_owned()], recursive);
            for (ours, theirs) in
                [resolver.glob(pattern), input(false), input(true)].into_iter().zip(recorded.split('\t'))
            {
                let ours = show(&resolver, ours);
                if !ours.contains(theirs) {
                    wrong.push(format!("{pattern} gave {ours}, not {theirs}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn input_errors_show_the_way_out() {
    let resolver = in_memory();
    let input = |list: &str| show(&resolver, resolver.input_files(&split_list(list), false));
    assert_eq!(input("d,{a,b-},a"), "<d/a d/b a b- a>");
    assert!(input("e").contains("Not a file: /work/e/f") && input("e").contains("input.dir.recursive=true"));
    assert!(input("d/_s").contains("hidden"));
    assert!(input("x/[a]").contains(r"write 'x/\[a\]'"));
    assert!(input("a,").contains("cannot be empty"));
    assert_eq!(show(&resolver, resolver.input_files_with(&["e".into()], Subfolders::Skip)), "<e/a>");
}

#[test]
fn bad_links_fail_only_where_they_would_be_input() {
    let (_guard, resolver) = on_disk();
    let link = |target, name| symlink(target, resolver.resolve(name).unwrap().local().unwrap()).unwrap();
    let input = |pattern: &str| show(&resolver, resolver.input_files(&[pattern.into()], true));
    link("nowhere", "d/.#a");
    link("../d", "e/twin");
    assert_eq!(input("d"), "<d/a d/b>");
    assert_eq!(input("e"), "<e/a e/f/b e/twin/a e/twin/b>");
    link("..", "e/f/up");
    assert!(input("e").contains("makes a loop"));
    link("nowhere", "d/c");
    assert_eq!(input("d/[ab]"), "<d/a d/b>");
    assert!(["d", "d/*", "d/c", "*/c"].map(input).iter().all(|error| error.contains("d/c: it is a broken link")));
}

#[test]
fn other_file_systems_are_refused_by_name() -> Result<()> {
    let mut conf = Configuration::default();
    conf.set("fs.local.block.size", "1m");
    let resolver = Resolver::new(&conf)?;
    assert_eq!(resolver.resolve("at-12:00")?.local(), Some(std::env::current_dir().unwrap().join("at-12:00")));
    assert_eq!(resolver.resolve("file:///a//b/../c/")?.uri(), "file:/a/c");
    assert_eq!(resolver.resolve("Cargo.toml")?.status()?.block_size, 1 << 20);
    for (text, says) in
        [("hdfs://namenode/a", "hdfs://namenode"), ("s3a://id:hunter2@b/k", "s3a:"), ("file://tmp/a", "host")]
    {
        let error = resolver.glob(text).unwrap_err().to_string();
        assert!(error.contains(says) && !error.contains("hunter2"), "{error}");
    }

    conf.set("fs.default.name", "namenode:8020");
    let resolver = Resolver::new(&conf)?;
    assert_eq!(resolver.resolve("file:/a")?.to_string(), "/a");
    for text in ["a", "/a"] {
        let error = resolver.resolve(text).unwrap_err().to_string();
        assert!(error.contains("hdfs://namenode:8020") && error.contains("fs.defaultFS"), "{error}");
    }
    Ok(())
}

#[test]
fn any_name_survives_a_uri_and_an_escaped_glob() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let alphabet: Vec<char> = "ab*?[]{},\\^!-:%# é\n.$(|&~".chars().collect();
    let (tree, local) = (in_memory(), Resolver::new(&Configuration::default())?);
    for _ in 0..2000 {
        let name: String = (0..rng.usize(1..8)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
        let fs = MemoryFs::new();
        let (resolver, file) = (Resolver::in_memory(&fs), fs.path(&format!("n{name}")));
        file.write(b"")?;
        assert_eq!(resolver.resolve(&file.uri())?, file);
        let path = local.resolve(&name)?;
        assert_eq!(local.resolve(&path.uri())?, path);
        for pattern in [escape_glob(&file.uri()), format!("?{}*", escape_glob(&name))] {
            assert_eq!(resolver.input_files(&split_list(&pattern), false)?, [file.status()?], "{pattern}");
        }
        if let Err(error) = tree.glob(&name.replace('b', "/").replace(':', "")) {
            assert!(
                ["Illegal file pattern", "a path cannot be empty"].iter().any(|s| error.to_string().starts_with(s))
            );
        }
    }
    Ok(())
}

#[test]
fn patterns_past_the_limits_are_refused() {
    let nested = |inner: &str| "{".repeat(20_000) + inner + &"}".repeat(20_000);
    for pattern in ["{a/,b/}".repeat(40), "a".repeat(1 << 20), nested("a"), "{".repeat(99) + "a" + &"}".repeat(99)] {
        assert!(in_memory().glob(&pattern).unwrap_err().to_string().starts_with("Illegal file pattern"));
    }
    assert_eq!(in_memory().glob(&("*a".repeat(200) + "b")).unwrap(), []);
}
