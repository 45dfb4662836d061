//! The files, archives and jars that travel with a job.
//!
//! Each kind is a comma list of `URI[#alias]` under Hadoop's key, with the separators percent-encoded in names.

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use percent_encoding::percent_decode_str;

use crate::{Configuration, Error, Result, Uri, redact_url};

/// A file or archive that each task finds in its working folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShippedFile {
    /// Where it is, with nothing escaped.
    pub uri: String,
    /// Its name in the task's folder: what followed `#`, or else its own name. It is relative and has no `..`.
    pub alias: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cargo {
    Jars,
    Files,
    Archives,
}

impl Cargo {
    fn key(self) -> &'static str {
        match self {
            Self::Jars => "tmpjars",
            Self::Files => "tmpfiles",
            Self::Archives => "tmparchives",
        }
    }
}

impl Configuration {
    /// The files from `-files` and `mapreduce.job.cache.files`.
    pub fn shipped_files(&self) -> Result<Vec<ShippedFile>> {
        self.shipped(&["mapreduce.job.cache.files", Cargo::Files.key()])
    }

    /// The archives from `-archives` and `mapreduce.job.cache.archives`.
    pub fn shipped_archives(&self) -> Result<Vec<ShippedFile>> {
        self.shipped(&["mapreduce.job.cache.archives", Cargo::Archives.key()])
    }

    /// Ships more files, as `-files list` does. A name with no scheme is local, whatever `fs.defaultFS` says.
    /// A local file must exist; one elsewhere is looked for when it is opened.
    pub fn ship_files(&mut self, list: &str) -> Result<()> {
        self.ship_list(Cargo::Files, list)
    }

    pub(crate) fn ship_list(&mut self, cargo: Cargo, list: &str) -> Result<()> {
        let mut items = self.get_list(cargo.key())?;
        for item in list.trim_end_matches(',').split(',') {
            let (location, alias) = split_alias(item);
            let suffix = alias.map(|alias| format!("#{}", encode(&alias))).unwrap_or_default();
            items.extend(qualify(cargo, &location)?.iter().map(|uri| encode(uri) + &suffix));
        }
        self.set_literal(cargo.key(), items.join(","));
        match cargo {
            Cargo::Jars => Ok(()),
            Cargo::Files => self.shipped_files().map(drop),
            Cargo::Archives => self.shipped_archives().map(drop),
        }
    }

    fn shipped(&self, keys: &[&str]) -> Result<Vec<ShippedFile>> {
        let (mut files, mut owners) = (Vec::new(), HashMap::new());
        for key in keys {
            for item in self.get_list(key)? {
                let (uri, alias) = split_alias(&item);
                let own_name = || uri.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_owned();
                let alias = alias.unwrap_or_else(own_name);
                if alias.split('/').any(|part| matches!(part, "" | "." | "..")) {
                    return Err(refusal(&uri, &format!("\"{alias}\" is not a name inside the task's folder")));
                }
                match owners.insert(alias.clone(), uri.clone()) {
                    None => files.push(ShippedFile { uri, alias }),
                    Some(other) if other == uri => {}
                    Some(other) => return Err(refusal(&uri, &format!("{other} is also shipped as \"{alias}\""))),
                }
            }
        }
        Ok(files)
    }
}

fn refusal(uri: &str, problem: &str) -> Error {
    Error::Usage(format!("cannot ship {}: {}; name it with PATH#NAME", redact_url(uri), redact_url(problem)))
}

fn split_alias(item: &str) -> (String, Option<String>) {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (location, alias) = item.split_once('#').unwrap_or((item, ""));
    (decode(location), (!alias.is_empty()).then(|| decode(alias)))
}

fn encode(name: &str) -> String {
    "%,# \n".chars().fold(name.to_owned(), |name, c| name.replace(c, &format!("%{:02X}", c as u32)))
}

/// The full URI of `location`. For jars, `folder/*` stands for every jar in the folder.
fn qualify(cargo: Cargo, location: &str) -> Result<Vec<String>> {
    let uri = Uri::parse(location);
    if location.is_empty() {
        return Err(Error::Usage("a list of files to ship has an empty name in it".into()));
    } else if uri.scheme.is_some() && !uri.is_local() {
        return Ok(vec![location.to_owned()]);
    }
    let find = || -> io::Result<Vec<String>> {
        let path = path::absolute(uri.path)?;
        let paths = match path.parent() {
            Some(folder) if cargo == Cargo::Jars && path.ends_with("*") => jars_in(folder)?,
            _ => fs::metadata(&path).map(|_| vec![path])?,
        };
        let not_text = || io::Error::other("its full name is not UTF-8");
        paths.iter().map(|path| Ok(format!("file:{}", path.to_str().ok_or_else(not_text)?))).collect()
    };
    find().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::Usage(format!("File {location} does not exist")),
        _ => Error::Io { action: "ship", path: location.into(), cause },
    })
}

fn jars_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar")));
    paths.sort();
    Ok(paths)
}
