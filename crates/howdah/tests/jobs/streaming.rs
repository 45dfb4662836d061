//! What Howdah's streaming does beyond Hadoop's local runner. `conformance/` has what the two share.

use crate::Desk;

fn numbers(count: usize) -> String {
    (0..count).map(|n| format!("{n}\n")).collect()
}

#[test]
fn each_task_has_a_folder_of_its_own_and_sees_the_users() {
    let desk = Desk::new();
    desk.file("in/a", "a\n")
        .file("in/b", "b\n")
        .file("in/c", "c\n")
        .file("unshipped", "list\n")
        .file("../above", "above\n");
    desk.file("map.sh", "mkdir scratch || exit; cat - unshipped \"$1\" >scratch/all; cat scratch/all\n");
    desk.run("howdah streaming -input in -output out -mapper 'sh map.sh ../above' -reducer uniq").ok();
    assert_eq!(desk.read("out/part-00000"), "a\t\nabove\t\nb\t\nc\t\nlist\t\n");
    assert_eq!(desk.names(""), ["in", "map.sh", "out", "unshipped"]);
    assert_eq!(desk.names("../home/streaming"), [""; 0]);
}

#[test]
fn a_failed_attempt_leaves_no_records_counts_or_files() {
    // It fails the first two times, after it has written much.
    let flaky = "cat; echo reporter:counter:g,runs,1 >&2; echo >\"/${mapreduce_task_output_dir#file:/}/side-$mapreduce_task_id\"
        case $mapreduce_task_attempt_id in *_2) ;; *) exit 3 ;; esac";
    for (roles, tasks) in [
        ("-mapper flaky -numReduceTasks 0", 1),
        ("-mapper flaky -reducer flaky", 2),
        ("-mapper cat -combiner flaky", 0),
    ] {
        let desk = Desk::new();
        desk.file("in", numbers(30_000)).file("flaky", flaky);
        let job = |attempts| {
            let options = format!("-D mapreduce.map.maxattempts={attempts} -D mapred.reduce.max.attempts={attempts}");
            let memory = if tasks == 0 { "" } else { "-D howdah.memory=500k" };
            desk.run(&format!("howdah streaming {options} {memory} -file flaky -input - -output out {roles} <in"))
        };
        job(2).ends_with(1).says("attempt 1 of 2 failed").says("subprocess failed with code 3");
        job(3).ok().says("Map output records=30000\n").says(&format!("runs={}\n", tasks.max(1)));
        assert_eq!(desk.read("out/part-00000").lines().count(), 30_000);
        assert_eq!(desk.names("out").len(), 2 + tasks.max(1));
    }
}

#[test]
fn a_combiner_sees_one_task_at_a_time_whatever_the_threads() {
    let desk = Desk::new();
    desk.file("in/a", "k\nk\n").file("in/b", "k\n").file("count", "awk '{ n++ } END { print \"k\\t\" n }'");
    desk.run("howdah streaming -D howdah.threads=1 -file count -input in -output out -mapper cat -combiner count").ok();
    assert_eq!(desk.read("out/part-00000"), "k\t2\nk\t1\n");
}

#[test]
fn spilling_and_processes_change_nothing() {
    let desk = Desk::new();
    desk.file("in", (0..40_000).map(|n| format!("{}\t{n}\n", n * 7919 % 1000)).collect::<String>());
    let job = "-D fs.local.block.size=100000 -D mapreduce.job.reduces=2 -D mapreduce.partition.keycomparator.options=-nr \
        -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator \
        -input in -output out -mapper cat -combiner cat -reducer cat && cat out/part* && rm -r out";
    let outputs = ["", "-D howdah.memory=400k", "-D howdah.executor=processes"]
        .map(|options| desk.run(&format!("howdah streaming {options} {job}")).ok().out);
    assert!(outputs[0].starts_with("99") && outputs[0].lines().count() == 40_000);
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}

#[test]
fn a_status_line_keeps_a_slow_task_alive_and_the_rest_is_logged() {
    let desk = Desk::new();
    desk.file("in", "a\n")
        .file("slow", "for n in 1 2 3 4 5 6; do echo reporter:status:busy >&2; sleep 0.5; done; printf note >&2; cat");
    let ran = desk
        .run("howdah streaming -D mapreduce.task.timeout=2500 -file slow -input in -output out -mapper slow")
        .ok()
        .says("note\n");
    assert!(!ran.log.contains("busy"));
}

#[test]
fn under_hadoops_names_the_log_is_hadoops() {
    let desk = Desk::new();
    desk.file("in", "a\n").run("howdah link ../hadoop").ok();
    let ran = desk.run("../hadoop/bin/mapred streaming -fs file:/// -input in -output out -mapper cat").ok();
    let records: Vec<_> = ran.log.lines().filter_map(|line| line.get(24..)?.strip_prefix("INFO ")).collect();
    let expected = [
        "mapreduce.Job: Running job: job_local",
        "mapreduce.Job:  map 100% reduce 100%",
        "mapreduce.Job: Counters: ",
        "streaming.StreamJob: Output directory: ",
    ];
    assert!(expected.iter().all(|start| records.iter().any(|record| record.starts_with(start))), "{}", ran.log);
    ran.says("\n\tMap-Reduce Framework\n\t\tMap input records=1\n");
}
