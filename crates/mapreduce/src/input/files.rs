//! A job's input files, and Hadoop's rule for cutting them into splits.

use std::io::{Read, Write};

use howdah_fs::{Kind, Subfolders};

use super::{Origin, Split};
use crate::execute::Runtime;
use crate::{Error, JobConf, Result};

/// The most splits in a job. The driver holds them all.
const MAX_SPLITS: usize = 10_000_000;

/// The paths that a format is to read.
pub struct Inputs<'a> {
    conf: &'a JobConf,
    patterns: &'a [String],
    /// The running job. Without one, there is nowhere to keep a stream.
    runtime: Option<&'a Runtime>,
    /// Whether the input will be read twice, or by another process.
    needs_files: bool,
}

/// One input, before it is cut into splits.
#[derive(Clone, Debug)]
pub struct InputFile {
    /// The file or stream.
    pub origin: Origin,
    /// Its length, or 0 for a stream.
    pub len: u64,
    /// Its file system's block size.
    pub block_size: u64,
}

impl InputFile {
    /// All of it as one split.
    pub fn whole(&self) -> Split {
        Split { origin: self.origin.clone(), start: 0, len: self.len, is_divisible: false }
    }
}

impl<'a> Inputs<'a> {
    pub(crate) fn new(runtime: &'a Runtime, patterns: &'a [String], needs_files: bool) -> Self {
        Self { conf: &runtime.conf, patterns, runtime: Some(runtime), needs_files }
    }

    /// The inputs of a job that is not running yet.
    pub(crate) fn before_run(conf: &'a JobConf) -> Self {
        Self { conf, patterns: conf.inputs(), runtime: None, needs_files: true }
    }

    fn runtime(&self, stream: &Origin) -> Result<&Runtime> {
        self.runtime
            .ok_or_else(|| Error::refused(format!("{stream} cannot be read twice, as this job would; give a file")))
    }

    /// The job's configuration.
    pub fn conf(&self) -> &JobConf {
        self.conf
    }

    /// The input files, by Hadoop's rules for globs, folders and hidden names. A stream is first copied to a file.
    pub fn files(&self) -> Result<Vec<InputFile>> {
        self.list()?.into_iter().map(|file| self.spool(file)).collect()
    }

    /// Like [`files`](Self::files), for a format that can read standard input or a pipe as it comes.
    pub fn files_or_streams(&self) -> Result<Vec<InputFile>> {
        if self.needs_files { self.files() } else { self.list() }
    }

    /// Cuts the files at their blocks, within the job's least and greatest split size. As in Hadoop, the last split of
    /// a file may be a tenth longer, and an empty file has one.
    pub fn split_by_size(&self, files: &[InputFile], is_splittable: impl Fn(&Origin) -> bool) -> Result<Vec<Split>> {
        let least = self.conf().get_int("mapreduce.input.fileinputformat.split.minsize", 1u64)?.max(1);
        let is_local = |file: &InputFile| file.origin.path().is_none_or(|path| path.uri().starts_with("file:"));
        let most = if self.conf.uses_new_api()? {
            self.conf.get_int("mapreduce.input.fileinputformat.split.maxsize", u64::MAX)?
        } else if files.first().is_some_and(is_local) {
            // The local runner takes no hint at the number of maps.
            u64::MAX
        } else {
            files.iter().map(|file| file.len).sum::<u64>() / self.conf.get_int("mapreduce.job.maps", 2u64)?.max(1)
        };
        let mut splits = Vec::new();
        for file in files {
            let mut rest = file.whole();
            if matches!(file.origin, Origin::File(_)) && is_splittable(&file.origin) {
                rest.is_divisible = file.origin.codec().is_none();
                let size = file.block_size.min(most).max(least);
                Self::check_count(
                    splits.len() as u64 + file.len / size,
                    "mapreduce.input.fileinputformat.split.minsize",
                )?;
                while rest.len as f64 / size as f64 > 1.1 {
                    splits.push(Split { len: size, ..rest.clone() });
                    (rest.start, rest.len) = (rest.start + size, rest.len - size);
                }
            }
            splits.push(rest);
        }
        Ok(splits)
    }

    /// Refuses more splits than a job may have. `key` is the setting that makes them larger.
    pub fn check_count(splits: u64, key: &str) -> Result<()> {
        if splits > MAX_SPLITS as u64 {
            return Err(Error::refused(format!("a job may have {MAX_SPLITS} splits, and this has more; change {key}")));
        }
        Ok(())
    }

    fn list(&self) -> Result<Vec<InputFile>> {
        if self.patterns.is_empty() {
            return Err(Error::refused("No input paths specified in job"));
        }
        let is_set = |key: &str| self.conf.get_bool(&format!("mapreduce.input.fileinputformat.input.dir.{key}"), false);
        let subfolders = match (is_set("recursive")?, is_set("nonrecursive.ignore.subdirs")?) {
            (true, _) => Subfolders::Read,
            (false, true) => Subfolders::Skip,
            (false, false) => Subfolders::Refuse,
        };
        let mut files = Vec::new();
        for patterns in self.patterns.chunk_by(|a, b| a != "-" && b != "-") {
            if patterns == ["-"] {
                self.runtime(&Origin::Stdin)?.claim_stdin()?;
                files.push(InputFile { origin: Origin::Stdin, len: 0, block_size: 0 });
                continue;
            }
            files.extend(self.conf().files().input_files_with(patterns, subfolders)?.into_iter().map(|status| {
                let (path, block_size) = (status.path, status.block_size);
                match status.kind {
                    Kind::Stream => InputFile { origin: Origin::Pipe(path), len: 0, block_size },
                    _ => InputFile { origin: Origin::File(path), len: status.len, block_size },
                }
            }));
        }
        Ok(files)
    }

    fn spool(&self, input: InputFile) -> Result<InputFile> {
        if let Origin::File(_) = input.origin {
            return Ok(input);
        }
        let runtime = self.runtime(&input.origin)?;
        let path = runtime.new_work_folder("input")?.join(input.origin.path().map_or("stdin", |path| path.name()));
        let (mut from, mut to, mut buffer) = (input.origin.open()?, path.create()?, Vec::new());
        loop {
            runtime.check()?;
            buffer.clear();
            let read = from.by_ref().take(runtime.budget.chunk as u64).read_to_end(&mut buffer);
            if read.map_err(|cause| Error::new(cause).at(&input.origin))? == 0 {
                let status = path.status()?;
                return Ok(InputFile { origin: Origin::File(path), len: status.len, block_size: status.block_size });
            }
            to.write_all(&buffer)?;
        }
    }
}
