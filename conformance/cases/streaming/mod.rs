//! Hadoop Streaming. The mappers and reducers are POSIX tools and shell scripts.
//!
//! The order of a key's values is unspecified, so no case shows it.

mod children;
mod commands;
mod environment;
mod formats;
mod keys;
mod paths;
mod random;
mod records;
mod shipping;

use crate::rig::Session;

const LIB: &str = "org.apache.hadoop.mapred.lib";
const MAPRED: &str = "org.apache.hadoop.mapred";

/// Prints the number of lines, which `wc -l` pads on some systems.
const COUNT_LINES: &str = r#""awk 'END { print NR }'""#;

/// Adds up the last field of adjacent lines that are otherwise the same. Fields are parted by `$1`, or by a tab.
const SUM: &str = r#"
LC_ALL=C exec awk -v separator="${1-	}" '
  {
    for (end = length($0); end > 0 && substr($0, end, length(separator)) != separator; end--) {}
    key = substr($0, 1, end - 1) separator
    if (NR > 1 && key != last) { print last total; total = 0 }
    last = key
    total += substr($0, end + length(separator))
  }
  END { print last total }'
"#;

/// Writes the shell script `src/NAME`. Being outside the working folder, it is found only if it is shipped.
fn script(s: &Session, name: &str, body: &str) {
    s.file(&format!("src/{name}"), format!("#!/bin/sh\n{body}\n"));
}

/// The options for blocks of so many bytes.
fn blocks(bytes: usize) -> String {
    format!("-D fs.local.block.size={bytes} -D fs.file.impl.disable.cache=true")
}

/// The options that sort by key fields.
fn sorted_by(options: &str) -> String {
    let class = format!("-D mapreduce.job.output.key.comparator.class={LIB}.KeyFieldBasedComparator");
    format!("{class} -D 'mapreduce.partition.keycomparator.options={options}'")
}
