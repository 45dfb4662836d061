//! Which files a job reads, by the rules of Hadoop's `FileInputFormat`.

use std::io::ErrorKind;

use crate::{Error, Kind, Path, Resolver, Result, Status, escape_glob};

/// The most folders that input may lie below the one that was named.
const MAX_DEPTH: usize = 256;

/// What to do with a folder inside an input folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subfolders {
    /// Fail, as Hadoop does by default.
    Refuse,
    /// Leave it out, as `mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs` asks.
    Skip,
    /// Read it too, as `mapreduce.input.fileinputformat.input.dir.recursive` asks.
    Read,
}

/// Whether a job ignores a file of this name, such as `_SUCCESS` or `.part-00000.crc`.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with(['_', '.'])
}

impl Resolver {
    /// The files and streams that a job reads, pattern by pattern and sorted within each.
    ///
    /// A pattern must match something. A folder stands for what it holds, and a folder inside that is an error unless
    /// `recursive`. [Hidden](is_hidden) names are left out, even when given directly.
    /// A file named twice is listed twice.
    pub fn input_files(&self, patterns: &[String], recursive: bool) -> Result<Vec<Status>> {
        self.input_files_with(patterns, if recursive { Subfolders::Read } else { Subfolders::Refuse })
    }

    /// As [`input_files`](Self::input_files), with a third choice for subfolders.
    pub fn input_files_with(&self, patterns: &[String], subfolders: Subfolders) -> Result<Vec<Status>> {
        if patterns.is_empty() {
            return Err(Error::plain(ErrorKind::InvalidInput, "No input paths specified in job"));
        }
        let mut search = Search { subfolders, files: Vec::new(), ancestors: Vec::new() };
        for pattern in patterns {
            let matches = self.glob_where(pattern, |name| !is_hidden(name))?;
            if matches.found.is_empty() {
                return Err(Error::plain(ErrorKind::NotFound, self.explain_absence(pattern, matches.literal)?));
            }
            for status in matches.found {
                match status.kind {
                    Kind::Dir => search.read_folder(&status.path)?,
                    Kind::File | Kind::Stream => search.files.push(status),
                }
            }
        }
        Ok(search.files)
    }

    fn explain_absence(&self, pattern: &str, literal: Option<Path>) -> Result<String> {
        let as_typed = self.resolve(pattern)?;
        let headline = match &literal {
            Some(path) => format!("Input path does not exist: {path}"),
            None => format!("Input Pattern {as_typed} matches 0 files"),
        };
        Ok(if self.glob(pattern).is_ok_and(|hidden| !hidden.is_empty()) {
            format!("{headline} (a name that starts with _ or . is hidden from jobs; rename it)")
        } else if as_typed.exists().unwrap_or(false) {
            format!("{headline} (for the file of exactly that name, write '{}')", escape_glob(pattern))
        } else {
            headline
        })
    }
}

struct Search {
    subfolders: Subfolders,
    files: Vec<Status>,
    /// The real paths of the folders that are being read, from the top down.
    ancestors: Vec<String>,
}

impl Search {
    fn read_folder(&mut self, folder: &Path) -> Result<()> {
        let refuse = |problem| Err(Error::plain(ErrorKind::InvalidInput, format!("cannot read {folder}: {problem}")));
        let real = folder.real_path()?;
        if self.ancestors.contains(&real) {
            return refuse(format!("it links back to {real}, which makes a loop; remove the link"));
        } else if self.ancestors.len() > MAX_DEPTH {
            return refuse(format!("input folders may be nested at most {MAX_DEPTH} deep"));
        }
        self.ancestors.push(real);
        for status in folder.list_where(|name| !is_hidden(name))? {
            match (status.kind, self.subfolders) {
                (Kind::File | Kind::Stream, _) => self.files.push(status),
                (Kind::Dir, Subfolders::Read) => self.read_folder(&status.path)?,
                (Kind::Dir, Subfolders::Skip) => {}
                (Kind::Dir, Subfolders::Refuse) => {
                    let hint = "to read subfolders, add -D mapreduce.input.fileinputformat.input.dir.recursive=true";
                    return Err(Error::plain(ErrorKind::IsADirectory, format!("Not a file: {}; {hint}", status.path)));
                }
            }
        }
        self.ancestors.pop();
        Ok(())
    }
}
