//! The entries of Hadoop's `*-default.xml` files that Howdah acts on.

const DEFAULTS: &[(&str, &str)] = &[
    ("dfs.blocksize", "134217728"),
    ("dfs.replication", "3"),
    ("fs.defaultFS", "file:///"),
    ("fs.permissions.umask-mode", "022"),
    ("fs.trash.interval", "0"),
    ("hadoop.tmp.dir", "/tmp/hadoop-${user.name}"),
    ("io.seqfile.compress.blocksize", "1000000"),
    ("mapreduce.framework.name", "local"),
    ("mapreduce.input.fileinputformat.split.minsize", "0"),
    ("mapreduce.input.lineinputformat.linespermap", "1"),
    ("mapreduce.job.maps", "2"),
    ("mapreduce.job.reduces", "1"),
    ("mapreduce.map.maxattempts", "4"),
    ("mapreduce.output.fileoutputformat.compress", "false"),
    ("mapreduce.output.fileoutputformat.compress.codec", "org.apache.hadoop.io.compress.DefaultCodec"),
    ("mapreduce.output.fileoutputformat.compress.type", "RECORD"),
    ("mapreduce.reduce.maxattempts", "4"),
    ("mapreduce.task.timeout", "600000"),
];

/// The keys and their default values.
pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    DEFAULTS.iter().copied()
}
