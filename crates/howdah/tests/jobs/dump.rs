//! `hbase dump`.

use std::fmt::Write;

use super::Desk;
use super::tables::FIXTURES;

#[test]
fn any_bytes_load_back_from_either_format() {
    let (desk, rng) = (Desk::new(), &mut fastrand::Rng::with_seed(1));
    let parts = [
        "=", "-", "1", "@", " ", ",", ";", "\"", "'", "\\", "x41", "\n", "\r", "\t", "\0", "é", "\u{feff}", ":", "null",
    ];
    let text = |rng: &mut fastrand::Rng, least| {
        let mut bytes: Vec<u8> = (0..rng.usize(least..4)).flat_map(|_| rng.choice(parts).unwrap().bytes()).collect();
        bytes.extend((rng.u8(..8) == 0).then_some(0xff));
        bytes.iter().map(|byte| format!("\\x{byte:02X}")).collect::<String>()
    };
    let columns: Vec<_> = (0..8).map(|n| format!("{}:{}", ["f", "g"][n % 2], text(rng, 0))).collect();
    let create = |name| format!("create '{name}', {{NAME => 'f', VERSIONS => 3}}, {{NAME => 'g', VERSIONS => 3}}\n");
    let mut script: String = ["t", "csv", "jsonl"].map(create).concat();
    for _ in 0..600 {
        let (row, column, value) = (text(rng, 1), rng.choice(&columns).unwrap(), text(rng, 0));
        writeln!(script, "put 't', \"{row}\", \"{column}\", \"{value}\", {}", rng.u8(1..4)).unwrap();
    }
    desk.hbase_shell(&script);
    let scan = |table: &str| {
        let all = desk.run(&format!("echo \"scan '{table}', VERSIONS => 3\" | howdah hbase shell -n")).ok().out;
        all.lines().filter(|line| line.contains("column=")).collect::<Vec<_>>().join("\n")
    };
    assert!(scan("t").lines().count() > 500);
    for format in ["csv", "jsonl"] {
        desk.run(&format!(
            "howdah hbase dump t t.{format}.gz --versions=3 && howdah hbase load {format} t.{format}.gz"
        ))
        .ok();
        assert_eq!(scan(format), scan("t"));
        desk.run(&format!("howdah hbase dump t new.{format} && howdah hbase load new-{format} new.{format}")).ok();
        assert_eq!(desk.dump(&format!("new-{format}")), desk.dump("t"));
    }
}

#[test]
fn a_late_column_is_found_and_rows_stay_in_order() {
    let desk = Desk::new();
    desk.large_table("t");
    desk.hbase_shell("put 't', '04999', 'g:late', 'x'");
    desk.run("howdah hbase dump t out/t.csv").ok().says("5000 row(s)");
    let all = desk.read("out/t.csv");
    assert!(
        all.starts_with(":key,f:a,g:b,g:late\n00000,0,") && all.ends_with(",x\n") && all.lines().skip(1).is_sorted()
    );
    assert!(desk.dump("-D howdah.threads=1 t") == all);
    desk.run("howdah hbase dump t out/t.csv").ends_with(255).says("exists already");
    assert_eq!(desk.names("out"), ["t.csv"]);

    assert_eq!(desk.dump("t --columns=g:late,f:a --startrow=04998"), ":key,g:late,f:a\n04998,,0\n04999,x,1\n");
    assert_eq!(desk.dump("t --columns f --limit 1 --format jsonl"), "{\":key\":\"00000\",\"f:a\":\"0\"}\n");
    let piped = desk.run("howdah hbase dump t | head -n 1").ok();
    assert_eq!((&*piped.out, &*piped.log), (":key,f:a,g:b,g:late\n", ""));
}

#[test]
fn snapshots_of_split_and_cloned_tables_read_as_hbase_read_them() {
    let desk = Desk::new();
    desk.run(&format!("cp -R {FIXTURES}/snapshots root")).ok();
    let rows = |added| format!(":key,f:q,f:r,g:,g:q\na,two,,\"\",\nb,,\\x00\\xFF,,\n{added}x,new,,,\nz,,,,\\x3D1+1\n");
    assert_eq!(desk.dump("root --snapshot=snap"), rows(""));
    assert_eq!(desk.dump("root/.hbase-snapshot/snapcl"), rows("c,added,,,\n"));
    assert_eq!(desk.dump("root/archive/data/default/src"), rows(""));
    assert_eq!(desk.dump("root --snapshot=snap --columns=g:q --verbatim"), "key,g:q\nz,=1+1\n");
    assert_eq!(desk.dump("root --snapshot=snap --columns=f:q --limit=2"), ":key,f:q\na,two\nx,new\n");
    desk.run("howdah hbase dump root").ends_with(255).says("snap, snapcl");

    desk.run("rm root/archive/data/default/cl/*/f/* && howdah hbase dump root --snapshot=snapcl")
        .ends_with(255)
        .says("missing");
    let (name, rng) = ("root/.hbase-snapshot/snap/data.manifest", &mut fastrand::Rng::with_seed(1));
    let manifest = std::fs::read(desk.path(name)).unwrap();
    for _ in 0..40 {
        let mut damaged = manifest.clone();
        damaged[rng.usize(..manifest.len())] = rng.u8(..);
        let ran = desk.file(name, damaged).run("howdah hbase dump root --snapshot=snap");
        assert!(matches!(ran.status, Some(0 | 1 | 255)), "{}", ran.log);
    }
}
