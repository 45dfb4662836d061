//! Jobs and tools that read and write tables.

use super::Desk;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/jobs/fixtures");

impl Desk {
    pub fn hbase_shell(&self, script: &str) -> &Self {
        self.file("script.rb", script).run("howdah hbase shell -n < script.rb").ok();
        self
    }

    pub fn dump(&self, args: &str) -> String {
        self.run(&format!("howdah hbase dump {args}")).ok().out
    }

    /// Makes a table of one region and many blocks, and returns its rows as lines for streaming.
    pub fn large_table(&self, name: &str) -> String {
        let rows = |line: fn(u32) -> String| (0..5000).map(line).collect::<String>();
        self.file("large.csv", "id,f:a,g:b\n".to_owned() + &rows(|n| format!("{n:05},{},{n:>900}.\n", n % 7)));
        self.hbase_shell(&format!("create '{name}', 'f', 'g'"))
            .run(&format!("howdah hbase load {name} large.csv"))
            .ok();
        rows(|n| format!("{n:05}\tf:a\t{}\tg:b\t{n:>900}.\n", n % 7))
    }
}

#[test]
fn a_word_count_replaces_its_table_only_when_told_to_and_when_it_succeeds() {
    let desk = Desk::new();
    desk.file("a", "to be or not to be\n").file("b", "be\n").file("long", "x".repeat(40_000));
    desk.run("howdah run wordcount-table a words").ok().says("Launched reduce tasks=3");
    let counts = ":key,content:count\nbe,2\nnot,1\nor,1\nto,2\n";
    assert_eq!(desk.dump("words"), counts);
    desk.run("howdah run wordcount-table b words").ends_with(255).says("--replace");
    desk.run("howdah run wordcount-table --replace long words").ends_with(1).says("the row key has 40000 bytes");
    assert_eq!(desk.dump("words"), counts);
    desk.run("howdah run wordcount-table -D howdah.executor=processes --replace b words").ok();
    assert_eq!(desk.dump("words"), ":key,content:count\nbe,1\n");
    assert_eq!(desk.names("../home/scratch"), [""; 0]);
}

#[test]
fn one_region_is_read_in_many_splits_on_either_executor() {
    let desk = Desk::new();
    let lines = desk.large_table("t");
    for executor in ["threads", "processes"] {
        let job = format!("howdah streaming -D howdah.executor={executor} -inputformat TableInputFormat -input t");
        desk.run(&format!("{job} -output {executor} -mapper cat -numReduceTasks 0")).ok();
        assert!(desk.names(executor).len() > 4);
        assert!(desk.run(&format!("cat {executor}/part-*")).out == lines);
        desk.run(&format!("howdah hbase rowcounter -D howdah.executor={executor} t")).ok().says("ROWS=5000\n");
    }
    desk.run("howdah hbase rowcounter t --range=9,").ok().says("ROWS=0\n");
    desk.run("howdah hbase rowcounter t --range=5,5 --expectedCount=0").ok().says("t has 0 row(s)");
    desk.run("howdah hbase rowcounter t h").ends_with(255).says("no family h");
}

#[test]
fn the_scan_s_keys_choose_what_a_job_reads() {
    let desk = Desk::new();
    desk.hbase_shell(
        "create 't', {NAME => 'f', VERSIONS => 2}, 'g'; put 't', 'a', 'f:q', '1', 10; put 't', 'a', 'f:q', \"\\t\\xFF\", 20
         put 't', 'b', 'g:q', '3', 30; put 't', 'c', 'f:r', '4', 40",
    );
    let (a, b, c) = ("a\tf:q\t\\x09\\xFF\n", "b\tg:q\t3\n", "c\tf:r\t4\n");
    let cases = [
        ("hbase.mapreduce.scan.row.start=b", [b, c].concat()),
        ("'hbase.mapreduce.scan.row.stop=b\\x00'", [a, b].concat()),
        ("'hbase.mapred.tablecolumns=g f:r'", [b, c].concat()),
        ("hbase.mapreduce.scan.column.family=f", [a, c].concat()),
        ("hbase.mapreduce.scan.timestamp=30", b.into()),
        ("hbase.mapreduce.scan.timerange.start=31", c.into()),
        ("hbase.mapreduce.scan.maxversions=2 -D hbase.mapreduce.scan.batchsize=1", [a, "a\tf:q\t1\n", b, c].concat()),
        ("\"howdah.table.scan.filter=ValueFilter(=, 'binary:4')\"", c.into()),
        // From the row `c`.
        ("hbase.mapreduce.scan=GgFj", c.into()),
    ];
    for (key, expected) in cases {
        let job = "-inputformat org.apache.hadoop.hbase.mapred.TableInputFormat -input t -output out -mapper cat -reducer NONE";
        assert_eq!(desk.run(&format!("howdah streaming -D {key} {job} && cat out/p* && rm -r out")).ok().out, expected);
    }
}

#[test]
fn a_program_s_lines_become_rows_all_or_none() {
    let desk = Desk::new();
    desk.hbase_shell("create 't', 'f'; create 'u', 'f'");
    desk.file("good", "b\tf:x\t1\tf:y\t\\x00\na\tf:x\t\n")
        .file("bad", "c\tf:x\t1\nd\t2\n")
        .file("other", "c\tg:x\t1\n");
    let run =
        |options: &str| desk.run(&format!("howdah streaming {options} -mapper cat -outputformat TableOutputFormat"));
    run("-input good -output t").ok();
    run("-input bad -output t").ends_with(1).says("FAMILY:QUALIFIER").says("line: d\\t2");
    run("-input other -output t").ends_with(1).says("no family g");
    run("-input good -output missing").ends_with(5).says("no table missing");
    let rows = ":key,f:x,f:y\na,\"\",\nb,1,\\x00\n";
    assert_eq!(desk.dump("t"), rows);
    run("-D hbase.mapred.outputtable=u -inputformat TableInputFormat -input t -output unused -reducer NONE").ok();
    assert_eq!(desk.dump("u"), rows);
    run("-D howdah.table.output.mode=replace -D howdah.table.output.columns=h:a,h:b -input bad -output t").ok();
    assert_eq!(desk.dump("t"), ":key,h:a,h:b\nc,f:x,1\nd,2,\n");
}

#[test]
fn an_export_of_hbase_s_is_imported_unless_it_is_damaged() {
    let desk = Desk::new();
    desk.hbase_shell("create 't', {NAME => 'f', VERSIONS => 3}, 'g'; create 'brief', {NAME => 'f', TTL => 60}, 'g'");
    let mut damaged = std::fs::read(format!("{FIXTURES}/export/part-m-00000")).unwrap();
    damaged[0x81] = 0x7f;
    desk.file("damaged", damaged);
    desk.run(&format!("howdah hbase import t {FIXTURES}/export damaged")).ends_with(1).says("damaged, record 1");
    assert_eq!(desk.dump("t"), ":key\n");
    desk.run(&format!("howdah hbase import t {FIXTURES}/export")).ok();
    assert_eq!(desk.dump("t --versions=3"), desk.dump(&format!("{FIXTURES}/snapshots --snapshot=snap --versions=3")));
    desk.run(&format!("howdah hbase import brief {FIXTURES}/export")).ok().says("past their family's TTL");
}

#[test]
fn a_large_table_survives_export_import_and_copying() {
    let desk = Desk::new();
    desk.large_table("t");
    desk.hbase_shell("create 'u', 'f', 'g', SPLITS => ['02']; create 'v', 'f', 'g'; snapshot 'u', 'empty'");
    desk.hbase_shell(
        "put 't', '00001', 'f:a', 'newer'; put 't', '04000', 'f:rare', ''; put 't', 'z', 'g:b', 'alone', 7",
    );
    desk.run("howdah hbase export t out && howdah hbase import -D howdah.memory=2m u out").ok();
    desk.run("howdah hbase copytable -D howdah.executor=processes --new.name=v u").ok();
    assert!(desk.dump("v --timestamps") == desk.dump("t --timestamps"));
    desk.run("howdah hbase copytable --snapshot --new.name=v empty").ok();
    assert!(!desk.run("echo list | howdah hbase shell").out.contains("temporary"));
}

#[test]
fn hfiles_are_moved_from_hdfs_and_copied_from_the_disk_under_any_name() {
    let desk = Desk::new();
    desk.file("in", "a\t1\t2\n").run("howdah link h").ok();
    let make = "h/bin/hbase importtsv -Dimporttsv.columns=HBASE_ROW_KEY,f:q,g:q -Dimporttsv.bulk.output";
    desk.run(&format!("{make}=/moved t file://$PWD/in && {make}=file://$PWD/kept t file://$PWD/in")).ok();
    let names = [
        "hbase completebulkload",
        "hbase org.apache.hadoop.hbase.mapreduce.LoadIncrementalHFiles",
        "hbase org.apache.hadoop.hbase.mapreduce.Driver completebulkload",
        "hadoop jar lib/hbase-mapreduce-2.0.5.jar completebulkload",
        "hadoop jar hbase-server-1.2.0.jar completebulkload",
        "yarn jar hbase-0.94.27.jar completebulkload",
    ];
    for (n, name) in names.iter().enumerate() {
        desk.run(&format!("h/bin/{name} file://$PWD/kept t{n}")).ok();
        assert_eq!(desk.dump(&format!("t{n}")), ":key,f:q,g:q\na,1,2\n");
    }
    desk.hbase_shell("create 'narrow', 'f'");
    desk.run("h/bin/hbase completebulkload /moved narrow").ends_with(255).says("no family g");
    desk.run("h/bin/hbase completebulkload -Dignore.unmatched.families=yes /moved narrow").ok().says("left out");
    assert_eq!(desk.dump("narrow"), ":key,f:q\na,1\n");
    let left = desk.run("h/bin/hadoop fs -ls -C '/moved/*/*'").ok().out;
    assert!(left.starts_with("/moved/g/") && left.lines().count() == 1, "{left}");

    desk.run("howdah hbase completebulkload kept/f t").ends_with(255).says("in no family's folder");
    desk.run("mkdir table && mv kept table/region && howdah hbase completebulkload table t")
        .ends_with(255)
        .says("-loadTable");
    desk.run("howdah hbase completebulkload table t -loadTable").ok();
    assert_eq!(desk.dump("t"), desk.dump("./table"));
}

#[test]
fn each_tool_has_help_and_refuses_what_it_does_not_know() {
    let desk = Desk::new();
    for tool in ["completebulkload", "rowcounter", "export", "import", "copytable", "dump"] {
        assert!(
            desk.run(&format!("howdah hbase {tool} --help")).ok().out.starts_with(&format!("usage: hbase {tool} "))
        );
        desk.run(&format!("howdah hbase {tool}")).ends_with(2).says("usage:");
        desk.run(&format!("howdah hbase {tool} a --wrong b")).ends_with(2).says("no option --wrong");
        desk.run(&format!("howdah hbase {tool} a -Dk=v b")).ends_with(2).says("-Dk is a generic option");
    }
}
