//! HBase's tools: running a script of them on real HBase, and having each system load the other's files.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::rig::{Transcript, tools};

/// Defines `tool` in the real shell, on one line. A tool's own output would be in the way.
const PRELUDE: &str = "\
def tool(words); class_name, *args = words.gsub('WORK', WORK).split(' '); \
conf = org.apache.hadoop.hbase.HBaseConfiguration.create; \
conf.set('mapreduce.client.completion.pollinterval', '10'); conf.set('mapreduce.client.progressmonitor.pollinterval', '10'); \
conf.set('hbase.fs.tmp.dir', WORK + '/staging'); conf.set('mapreduce.task.io.sort.mb', '4'); \
kind = eval('org.apache.hadoop.hbase.' + class_name); tool = class_name.start_with?('tool.') ? kind.new(conf) : kind.new; \
is_ok = begin; org.apache.hadoop.util.ToolRunner.run(conf, tool, args.to_java(:string)) == 0; \
rescue StandardError, java.lang.Exception; false; end; puts(is_ok ? 'ok' : 'failed'); end";

pub fn on_hbase(script: &str, work: &Path) -> Transcript {
    let Transcript { text, log } = crate::hbase::shell(&format!("WORK = '{}'; {PRELUDE}\n{script}", work.display()));
    let text = text.lines().skip(1).filter(|line| !line.starts_with("usage:")).flat_map(|line| [line, "\n"]).collect();
    tools::without_values(Transcript { text, log })
}

/// The lines of each scan, without its command.
fn scans(transcript: &Transcript) -> Vec<&str> {
    assert!(!transcript.text.contains("\nfailed\n"), "{}\n{}", transcript.text, transcript.log);
    transcript
        .text
        .split("> scan ")
        .skip(1)
        .map(|scan| &scan[scan.find('\n').unwrap()..scan.find(" row(s)").unwrap()])
        .collect()
}

fn succeed(mut command: std::process::Command, words: &str) -> String {
    let output = command.args(words.split(' ')).output().unwrap();
    assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_loads_the_other_s_hfiles_and_exports() {
    let (state, work) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let (howdah, work) = (|| tools::howdah(state.path()), work.path());
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut keys: Vec<_> = (0..900).map(|n| format!("{}{n}", rng.choice(["a", "k", "r", "z", "é"]).unwrap())).collect();
    rng.shuffle(&mut keys);
    let mut line =
        |key| format!("{key}\t{}\t{}\t河{}\t\n", rng.u32(1000..9000), rng.u64(..), "x".repeat(rng.usize(..300)));
    fs::write(work.join("in.tsv"), keys.iter().map(&mut line).collect::<String>()).unwrap();

    let families = "'f', {NAME => 'g', COMPRESSION => 'GZ', DATA_BLOCK_ENCODING => 'FAST_DIFF'}";
    let create = |name: &str| format!("create 'exchange_{name}', {families}, SPLITS => ['k', 'r5']\n");
    let import = |output: &str, table: &str| {
        let columns = "-Dimporttsv.columns=HBASE_ROW_KEY,HBASE_TS_KEY,f:b,g:a,f:a";
        format!(
            "tool 'mapreduce.ImportTsv {columns} -Dimporttsv.bulk.output=WORK/{output} exchange_{table} WORK/in.tsv'\n"
        )
    };
    let load = |tool: &str, table: &str| format!("{}tool '{tool}'\nscan 'exchange_{table}'\n", create(table));
    let bulk = |name: &str| load(&format!("tool.BulkLoadHFilesTool WORK/{name} exchange_{name}"), name);
    let restore = |name: &str| load(&format!("mapreduce.Import exchange_{name} WORK/{name}"), name);

    // The files for a table of one region must be cut to fit.
    let ours = create("own") + "create 'exchange_one', 'f', 'g'\n" + &import("ours", "own") + &import("uncut", "one");
    let ours = ours + "tool 'tool.BulkLoadHFilesTool WORK/ours exchange_own'\n";
    let compressed =
        "-Dmapreduce.output.fileoutputformat.compress=true -Dmapreduce.output.fileoutputformat.compress.type=BLOCK";
    let ours = ours + &format!("tool 'mapreduce.Export {compressed} exchange_own WORK/our_export'\n");
    scans(&tools::run(howdah, &(ours + "tool 'mapreduce.Export exchange_own WORK/our_plain'\n"), work));

    let real = create("own")
        + &import("theirs", "own")
        + "tool 'tool.BulkLoadHFilesTool -Dalways.copy.files=true WORK/theirs exchange_own'\n";
    let real = real + "scan 'exchange_own'\ntool 'mapreduce.Export exchange_own WORK/their_export'\n";
    let real = real + "snapshot 'exchange_own', 'exchange_snapshot'\n";
    let real = real
        + "tool 'snapshot.ExportSnapshot -snapshot exchange_snapshot -copy-to file://WORK/snapshots -no-checksum-verify'\n";
    let real = on_hbase(&(real + &bulk("ours") + &bulk("uncut") + &restore("our_export")), work);
    let own = tools::run(howdah, &(bulk("theirs") + &restore("their_export")), work);

    let all = [scans(&real), scans(&own)].concat();
    assert_eq!((all.len(), all[0].lines().count()), (6, 2 + 3 * keys.len() + 1));
    assert_eq!(all.iter().position(|scan| *scan != all[0]), None);

    // Only the random marker in the header, and where it is repeated, differs.
    let records = |folder: &str| {
        let mut parts: Vec<_> =
            (0..3).map(|n| fs::read(work.join(format!("{folder}/part-m-0000{n}"))).unwrap()).collect();
        for part in &mut parts {
            let marker = [&[0xff; 4], &part[98..114]].concat();
            part.drain(98..114);
            while let Some(at) = part.windows(20).position(|bytes| bytes == marker) {
                part.drain(at..at + 20);
            }
        }
        parts.sort();
        parts
    };
    assert!(records("our_plain") == records("their_export"));

    let dump = |source: &str| succeed(howdah(), &format!("dump --timestamps {source}"));
    let expected = dump("exchange_own");
    for folder in ["theirs", "snapshots"] {
        assert!(dump(work.join(folder).to_str().unwrap()) == expected, "{folder}");
    }

    // The same tools work on the real server's tables, in both directions.
    let remote = || {
        let mut howdah = howdah();
        howdah.env("HBASE_CONF_DIR", &*crate::hbase::CONF);
        howdah
    };
    succeed(remote(), "rowcounter -Dhbase.mapreduce.tableinput.mappers.per.region=3 exchange_own --expectedCount=900");
    succeed(remote(), "copytable --peer.adr=embedded --new.name=exchange_one exchange_own");
    assert!(dump("exchange_one") == expected);
    crate::rig::shell::run(&mut remote(), &create("copy"));
    succeed(remote(), "copytable --new.name=exchange_copy --snapshot exchange_snapshot");
    assert!(succeed(remote(), "dump --timestamps exchange_copy") == expected);
}

pub fn check_hbase_tools(name: &str, script: &str) {
    crate::compare(name, on_hbase(script, TempDir::new().unwrap().path()), || tools::on_howdah(script));
}
