//! A failing call, a full disk, a kill or a power loss at any point leaves the table wholly before or wholly after, and
//! the load can be run again.

use std::io::ErrorKind;

use howdah_mapreduce::Result;
use howdah_store::{Batch, Family, Store};

use crate::Site;

/// Adding to a table, creating one, and replacing one.
const CASES: [(bool, &str); 3] = [(true, "--timestamp 2"), (false, "--timestamp 2"), (true, "--timestamp 2 --replace")];

fn site(has_table: bool) -> Site {
    let lines: String = (0..20).map(|n| format!("r{:03},{},y\n", n * 37 % 200, "x".repeat(1500))).collect();
    let mut site = Site::new(format!("id,f:a,g:b\n{lines}"));
    site.conf.set("howdah.threads", 1);
    site.conf.set("howdah.memory", "64k");
    if has_table {
        site = site.with_table([Family::new("f"), Family::new("g")], &["r100"]);
        let table = site.store().table(&"t".parse().unwrap()).unwrap();
        table.write(Batch::new().put(b"old", b"f", b"a", Some(1), b"old")).unwrap();
    }
    site
}

/// Runs each case under the faults that `harm` makes for one number after another, until the load no longer meets one.
fn check(harm: impl Fn(&Site, u64, &dyn Fn() -> Result<()>) -> Option<Result<()>>) {
    for (has_table, options) in CASES {
        let reference = site(has_table);
        let before = reference.cells();
        reference.load(options).unwrap();
        assert!(reference.counter("Spilled Records") > 0);
        let after = reference.cells();
        for number in 0.. {
            let (site, what) = (site(has_table), format!("{options}, {has_table}, {number}"));
            let Some(result) = harm(&site, number, &|| site.load(options)) else {
                assert!(number > 10);
                break;
            };
            let cells = site.cells();
            assert!(cells == after || cells == before && result.is_err(), "{what}: {result:?}");
            site.load(options).unwrap_or_else(|error| panic!("{what}: {error}"));
            assert!(site.cells() == after && site.disk.path("/scratch").list().unwrap().is_empty(), "{what}");
        }
    }
}

#[test]
fn any_call_may_fail() {
    check(|site, call, load| {
        let call = site.disk.calls() + call;
        site.disk.fail_at(call, ErrorKind::Other);
        let (result, was_met) = (load(), site.disk.calls() > call);
        site.disk.restart_process();
        was_met.then_some(result)
    });
}

#[test]
fn the_power_may_fail_or_the_process_die_at_any_call() {
    // Losing all that was not synced, losing some of it, and `kill -9`.
    for loss in [Some(0), Some(1), None] {
        check(|site, number, load| {
            let call = site.disk.calls() + number;
            site.disk.crash_at(call);
            let (result, was_met) = (load(), site.disk.calls() >= call);
            loss.map_or_else(|| site.disk.restart_process(), |some| site.disk.restart(some * (number + 1)));
            was_met.then_some(result)
        });
    }
}

#[test]
fn the_disk_may_fill_up_at_any_point() {
    check(|site, step, load| {
        site.disk.set_capacity(site.disk.used_bytes() + 1997 * step);
        let result = load();
        site.disk.set_capacity(u64::MAX);
        result.is_err().then_some(result)
    });
}
