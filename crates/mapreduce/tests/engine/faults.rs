//! A failing call, a full disk, a kill or a power loss at any point leaves all of the output or none, and the job can
//! be run again.

use std::io::ErrorKind;

use howdah_mapreduce::Counter;
use howdah_mapreduce::conf::Configuration;
use howdah_mapreduce::fs::MemoryFs;
use howdah_mapreduce::prelude::*;
use howdah_mapreduce::program::Report;

type Files = Vec<(String, Vec<u8>)>;

fn disk() -> MemoryFs {
    let disk = MemoryFs::new();
    let text: String = (0..1500u64).map(|n| format!("{:020}\n", n.wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect();
    disk.path("/in").write(text.as_bytes()).unwrap();
    disk.path("/").sync_dir().unwrap();
    disk
}

/// A job that spills, merges in two passes and writes two parts.
fn run(disk: &MemoryFs, threads: u64) -> Result<Report> {
    let mut conf = Configuration::default();
    conf.set("howdah.memory", 64 * 1024 * threads);
    conf.set("howdah.threads", threads);
    let program = Program::new().job("count", crate::word_count);
    let driver = Driver::in_memory(&program, conf, disk);
    driver.run(driver.job("count").add_input("/in").add_input("/in").set_output("/deep/out").set_reducers(2))
}

fn output(disk: &MemoryFs) -> Option<Files> {
    let files = disk.path("/deep/out").list().ok()?;
    Some(files.into_iter().map(|file| (file.path.name().into(), file.path.read().unwrap())).collect())
}

/// The right output, the calls that the job makes, and the bytes on the disk afterwards.
fn reference(threads: u64) -> (Files, u64, u64) {
    let disk = disk();
    let before = disk.calls();
    assert!(run(&disk, threads).unwrap().counters.standard(Counter::SpilledRecords) > 0);
    let calls = disk.calls() - before;
    (output(&disk).unwrap(), calls, disk.used_bytes())
}

/// Checks what a job that ended in this way left, and that running it again finishes it and leaves nothing else.
fn check(disk: &MemoryFs, result: Result<Report>, (expected, _, bytes): &(Files, u64, u64), what: &str) {
    match output(disk) {
        Some(files) => assert!(files == *expected, "{what}: half an output"),
        None => {
            assert!(result.is_err(), "{what}: the job succeeded, and its output is lost");
            run(disk, 1).unwrap_or_else(|error| panic!("{what}: {error}"));
            assert!(output(disk).unwrap() == *expected, "{what}");
            assert_eq!(disk.path("/deep").list().unwrap().len(), 1, "{what}: something was left beside the output");
        }
    }
    assert_eq!(disk.used_bytes(), *bytes, "{what}: space was not reclaimed");
}

#[test]
fn any_call_may_fail() {
    for threads in [1, 2] {
        let reference = reference(threads);
        for call in 0..reference.1 {
            let disk = disk();
            disk.fail_at(disk.calls() + call, ErrorKind::Other);
            let result = run(&disk, threads);
            disk.restart_process();
            assert_eq!(result.is_ok(), output(&disk).is_some(), "call {call}: {result:?}");
            check(&disk, result, &reference, &format!("call {call} failed"));
        }
    }
}

#[test]
fn the_power_may_fail_or_the_process_die_at_any_call() {
    let reference = reference(1);
    for call in 0..=reference.1 {
        // Losing all that was not synced, losing some of it, and `kill -9`.
        for loss in [Some(0), Some(call + 1), None] {
            let disk = disk();
            disk.crash_at(disk.calls() + call);
            let result = run(&disk, 1);
            loss.map_or_else(|| disk.restart_process(), |seed| disk.restart(seed));
            check(&disk, result, &reference, &format!("crash at call {call}, {loss:?}"));
        }
    }
}

#[test]
fn the_disk_may_fill_up_at_any_point() {
    let reference = reference(1);
    let mut messages = String::new();
    for room in (0..).step_by(4001) {
        let disk = disk();
        let used = disk.used_bytes();
        disk.set_capacity(used + room);
        let Err(error) = run(&disk, 1) else { break };
        assert_eq!(disk.used_bytes(), used, "the job's files are gone as soon as it fails");
        messages += &error.to_string();
        disk.set_capacity(u64::MAX);
        check(&disk, Err(error), &reference, &format!("room for {room} bytes"));
    }
    assert!(messages.contains("cannot spill to") && messages.contains("make room"), "{messages}");
}

#[test]
fn a_write_error_fails_the_job_even_if_the_mapper_drops_it() {
    let careless = |_: &JobConf| {
        let map = |_, line: &[u8], out: &mut Context<Text, ()>| out.write(line, ()).or(Ok(()));
        Ok(Job::input(TextInputFormat).map(map).output(TextOutputFormat))
    };
    let (program, disk) = (Program::new().job("copy", careless), disk());
    disk.set_capacity(disk.used_bytes() + 5000);
    let driver = Driver::in_memory(&program, Configuration::default(), &disk);
    let mut job = driver.job("copy");
    job.add_input("/in").set_output("/deep/out").set("howdah.memory", "64k");
    let error = driver.run(&job).unwrap_err().to_string();
    assert!(error.contains("part-m-00000") && !error.contains(", line"), "{error}");
    assert_eq!(output(&disk), None);
}

#[test]
fn an_existing_output_is_refused_and_kept() {
    let disk = disk();
    run(&disk, 1).unwrap();
    let before = output(&disk);
    let error = run(&disk, 1).unwrap_err();
    assert_eq!(error.kind(), howdah_mapreduce::ErrorKind::Refused);
    assert!(error.to_string().contains("already exists"));
    assert!(output(&disk) == before);
}
