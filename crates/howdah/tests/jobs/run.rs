//! `howdah run` and `howdah status`.

use serde_json::Value;

use crate::Desk;

#[test]
fn standard_input_and_pipes_are_inputs() {
    let desk = Desk::new();
    desk.file("in", "b\n");
    desk.run("printf 'a b\\na' | howdah run wordcount - in out").ok().says("wordcount: read 3 records");
    assert_eq!(desk.read("out/part-r-00000"), "a\t2\nb\t2\n");

    // A total order reads its input twice.
    let sorted =
        desk.run("printf '3\\n1\\n2\\n4\\n' | howdah run sort -D mapreduce.job.reduces=2 - two && cat two/*").ok();
    assert_eq!(sorted.out, "1\n2\n3\n4\n");
    assert_eq!(desk.names("two"), ["_SUCCESS", "part-r-00000", "part-r-00001"]);

    desk.run("mkfifo pipe; echo piped >pipe & howdah run wordcount pipe named").ok();
    assert_eq!(desk.read("named/part-r-00000"), "piped\t1\n");
    desk.run("printf '1950,1\\n1951,?\\n' | howdah run maxtemp - bad").ends_with(1).says("standard input, line 2: `?`");
    desk.run("howdah run wordcount - - twice </dev/null").ends_with(255).says("only once");
}

#[test]
fn each_built_in_job_gives_the_same_with_its_tasks_in_processes() {
    let desk = Desk::new();
    desk.file("in", (0..300).map(|n| format!("{},{}.5\n", 1900 + n % 37, n * 7 % 50 - 25)).collect::<String>());
    desk.run("howdah run teragen 60 rows").ok();
    for job in [
        "wordcount in out",
        "maxtemp in out",
        "sort in out",
        "grep in out '[0-9],-?2'",
        "teragen 60 out",
        "terasort rows out",
        "teravalidate rows out",
    ] {
        let (name, args) = job.split_once(' ').unwrap();
        let [threads, processes] = ["threads", "processes"].map(|executor| {
            let options =
                format!("-D howdah.executor={executor} -D mapreduce.job.reduces=3 -D fs.local.block.size=999");
            desk.run(&format!("howdah run {name} {options} {args} && cksum out/* && cat out/* | wc -c && rm -r out"))
                .ok()
                .out
        });
        assert_eq!(threads, processes, "{job}");
        assert!(threads.lines().last().unwrap().trim() != "0", "{job} wrote nothing");
    }
    desk.file("in", "1950,1\n".repeat(500) + "1951,warm\n");
    let bad = "howdah run maxtemp -D howdah.executor=processes -D fs.local.block.size=999 in out";
    desk.run(bad).ends_with(1).says("/work/in, line 501: `warm` is not a temperature");
    assert_eq!(desk.names(""), ["in", "rows"]);
}

#[test]
fn jobs_are_recorded_and_reported_as_json() {
    let desk = Desk::new();
    desk.file("in", "to be or not to be\n");
    assert!(desk.run("howdah status").ok().out.contains("No jobs have run yet"));
    let ran = desk.run("howdah run wordcount --json -D fs.s3a.secret.key=hush in out").ok();
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((&report["state"], &report["name"]), (&"succeeded".into(), &"wordcount".into()));
    assert_eq!(report["counters"]["Map-Reduce Framework"]["Map output records"], 6);
    assert_eq!(report["tasks"].as_array().unwrap().len(), 2);

    desk.file("in", "1950,1\nto be\n").run("howdah run maxtemp in failed").ends_with(1);
    let list = desk.run("howdah status").ok().out;
    assert!(
        list.find("failed").unwrap() < list.find("succeeded").unwrap() && list.contains("line 2: `to` is not a year"),
        "{list}"
    );
    let details = desk.run(&format!("howdah status {}", report["id"])).ok().out;
    assert!(details.contains("Reduce output records=4") && details.contains("/work/in:0+19"), "{details}");
    assert_eq!(desk.run("howdah status --json").ok().out.lines().count(), 2);
    desk.run("grep -r hush \"$HOWDAH_HOME\"").ends_with(1);
}

#[test]
fn the_home_keeps_a_hundred_jobs_and_a_job_runs_without_it() {
    let desk = Desk::new();
    desk.file("in", "")
        .run("n=0; while [ $n -lt 103 ]; do n=$((n + 1)); howdah run wordcount in $n 2>&1 || exit; done")
        .ok();
    assert_eq!(desk.run("howdah status --json").ok().out.lines().count(), 100);
    desk.run("HOWDAH_HOME=$PWD/in/home howdah run wordcount in out").ok().says("the job is not recorded");
}

#[test]
fn odd_names_are_just_names() {
    let desk = Desk::new();
    desk.file("a, b $c", "word\n").file("x", "x\n").file("y", "y\n");
    desk.run("howdah run grep 'a, b $c' 'out [1] ${d}' 'w\\w+'").ok();
    assert_eq!(desk.read("out [1] ${d}/part-r-00000"), "1\tword\n");
    assert_eq!(desk.run("howdah run wordcount x,y list && cat list/part*").ok().out, "x\t1\ny\t1\n");
}

#[test]
fn mistakes_say_what_to_do() {
    let desk = Desk::new();
    desk.file("in", "a\n").file("sub/deeper/in", "a\n");
    desk.run("howdah run wordcont in out").ends_with(255).says("did you mean wordcount?");
    desk.run("howdah run wordcount in out -D a=b").ends_with(2).says("generic options come first");
    desk.run("howdah run grep in out '('").ends_with(255).says("pattern: (");
    desk.run("howdah run grep in out a 1").ends_with(255).says("no group 1");
    desk.run("howdah run teragen many out").ends_with(2).says("`many` is not a number of rows");
    desk.run("howdah run terasort in out").ends_with(255).says("not whole rows");
    desk.run("howdah run wordcount sub out").ends_with(255).says("input.dir.recursive");
    assert_eq!(desk.names(""), ["in", "sub"]);
}
