//! What a child learns from its environment.

use super::{COUNT_LINES, script};
use crate::check;
use crate::rig::input::numbered;

/// Prints each named variable. The folders above `in` differ from run to run, and are left out.
const REPORT: &str = r#"
cat >/dev/null
for name; do eval "printf '%s\t%s\n' $name \"\${$name-unset}\""; done | sed 's|:/.*/in/|:/FOLDERS/in/|'"#;

/// Each setting is there with `_` for its punctuation, and those that describe the task have their old names too.
#[test]
fn variables() {
    check("streaming/variables", |s| {
        script(s, "report", REPORT);
        s.file("in/a.txt", "abc\n");
        let task = "mapreduce_task_partition mapred_task_partition mapreduce_task_ismap mapred_task_is_map \
                    mapreduce_job_reduces";
        let split = "mapreduce_map_input_file map_input_file mapreduce_map_input_start mapreduce_map_input_length";
        s.stream_and_show(&format!(
            "-D shop.top-n=5 -D 'mapred.job.name=nightly run' -files src/report -cmdenv PAIR=a=b -input in \
             -output maps -numReduceTasks 0 -mapper 'report {task} {split} mapreduce_job_name shop_top_n PAIR'"
        ));
        s.file("numbers", numbered("", 9));
        s.stream_and_show(&format!(
            "-files src/report -input numbers -output reduces -numReduceTasks 2 -mapper cat -reducer 'report {task}'"
        ));
    });
}

/// Site files, `-conf` and `-D` count in rising order, but a task sees a site file's final value over both.
#[test]
fn configuration() {
    let file = |properties: &[(&str, &str, bool)]| {
        let element = |(name, value, is_final): &(&str, &str, bool)| {
            format!("<property><name>{name}</name><value>{value}</value><final>{is_final}</final></property>")
        };
        format!("<configuration>{}</configuration>", properties.iter().map(element).collect::<String>())
    };
    check("streaming/configuration", |s| {
        script(s, "report", REPORT);
        let site = [("a", "site", true), ("b", "site", false), ("c", "site", true), ("day", "monday", false)];
        s.file("conf/core-site.xml", file(&site));
        let job = [
            ("a", "file", false),
            ("b", "file", false),
            ("mapred.reduce.tasks", " 0x2 ", false),
            ("logs", "/logs/${day}/${env.REGION}/${env.NO_SUCH:-all}", false),
            ("odd", "${unknown}/${day}", false),
        ];
        s.file("job.xml", file(&job));
        s.file("in", "x\n");
        s.stream_with_variables(
            &[("REGION", "west"), ("HADOOP_CONF_DIR", "conf")],
            "-conf job.xml -D c=option -D d=first -D d=last=1 -files src/report -input in -output out \
             -mapper 'report a b c d logs odd REGION' -reducer cat",
        );
        s.show("out");
    });
}

/// A file that a task writes to its output folder is published with the parts. `_SUCCESS` can be turned off.
#[test]
fn side_files() {
    check("streaming/side-files", |s| {
        let divide = r#"
            folder=/${mapreduce_task_output_dir#file:/}
            mkdir -p "$folder"
            while read -r n; do if [ $((n % 2)) = 1 ]; then echo "$n" >>"$folder/odd"; else echo "$n"; fi; done"#;
        script(s, "divide", divide);
        s.file("in", numbered("", 5));
        s.stream_and_show(
            "-D mapreduce.fileoutputcommitter.marksuccessfuljobs=false -files src/divide \
             -input in -output out -mapper divide -numReduceTasks 0",
        );
    });
}

/// Differs on purpose: with more input paths than a variable can hold, Hadoop cannot start the mapper unless
/// `stream.jobconf.truncate.limit` is set.
#[test]
fn long_input_list() {
    check("streaming/long-input-list", |s| {
        let folder = vec!["d".repeat(240); 3].join("/");
        s.file(&format!("{folder}/data"), "line\n");
        let inputs = (0..200).map(|number| format!("{folder}/empty-{number}")).inspect(|path| s.folder(path));
        let inputs = format!("{},{folder}/data", inputs.collect::<Vec<_>>().join(" -input "));
        let job = format!("-mapper cat -reducer {COUNT_LINES} -input {inputs}");
        s.stream_and_show(&format!("-D stream.jobconf.truncate.limit=20000 -output cut {job}"));
        s.stream(&format!("-output whole {job}"));
    });
}
