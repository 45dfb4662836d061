//! Unpacks the files of `-archives`.
//!
//! As on Hadoop, every unpacked file can be executed, whatever mode the archive gives it. Links are kept, and so are a
//! tar file's modification times, on which Python's compiled files depend.

mod folder;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use folder::{Content, Folder, Limits};
use howdah_mapreduce::fs::codec::Codec;
use howdah_mapreduce::{Error, Result};
use tar::EntryType;

const LIMITS: Limits = Limits { entries: 1_000_000, bytes: 64 << 30 };

/// No system takes a link with a longer target, so no more of one is read.
const LONGEST_LINK: u64 = 1 << 16;

#[derive(Clone, Copy)]
enum Format {
    Zip,
    Tar,
    GzippedTar,
}

impl Format {
    fn of(name: &str) -> Option<Self> {
        use Format::*;
        let name = name.to_ascii_lowercase();
        let endings = [(".zip", Zip), (".jar", Zip), (".tar", Tar), (".tar.gz", GzippedTar), (".tgz", GzippedTar)];
        endings.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, format)| format)
    }
}

/// Whether Hadoop unpacks a file of this name. It ships any other as it is.
pub fn is_archive(name: &str) -> bool {
    Format::of(name).is_some()
}

/// Unpacks `file`, whose format `name` gives, and creates `into` if need be. An entry that leads out of `into` is an
/// error, as are more than a million entries or 64 GiB.
pub fn unpack(file: &Path, name: &str, into: &Path) -> Result<()> {
    unpack_within(LIMITS, file, name, into).map_err(|error| error.at(format!("cannot unpack {name}")))
}

fn unpack_within(limits: Limits, file: &Path, name: &str, into: &Path) -> Result<()> {
    let format = Format::of(name).ok_or_else(|| Error::new("it is not a .zip, .jar, .tar, .tar.gz or .tgz file"))?;
    let source = BufReader::new(File::open(file)?);
    let folder = Folder::create(into, limits)?;
    match format {
        Format::Zip => unzip(source, folder),
        Format::Tar => untar(source, folder),
        Format::GzippedTar => untar(Codec::Gzip.decoder(Box::new(source))?, folder),
    }
}

fn unzip(source: BufReader<File>, mut folder: Folder) -> Result<()> {
    let mut archive = zip::ZipArchive::new(source)?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.name()?.into_owned();
        let content = if entry.is_dir() {
            Content::Folder
        } else if entry.is_symlink() {
            Content::SymbolicLink(io::read_to_string((&mut entry).take(LONGEST_LINK))?.into())
        } else {
            Content::File { size: entry.size(), modified: None, bytes: &mut entry }
        };
        folder.add(name.as_ref(), content)?;
    }
    Ok(())
}

fn untar(source: impl Read, mut folder: Folder) -> Result<()> {
    let mut archive = tar::Archive::new(source);
    for entry in archive.entries()? {
        let mut entry = entry?;
        let name = entry.path()?.into_owned();
        let target = entry.link_name()?.unwrap_or_default().into_owned();
        let content = match entry.header().entry_type() {
            EntryType::Directory => Content::Folder,
            EntryType::Symlink => Content::SymbolicLink(target),
            EntryType::Link => Content::HardLink(target),
            // The oldest tar files mark a folder only by its name.
            EntryType::Regular if entry.path_bytes().ends_with(b"/") => Content::Folder,
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                let seconds = entry.header().mtime().ok();
                let modified = seconds.and_then(|n| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(n)));
                Content::File { size: entry.size(), modified, bytes: &mut entry }
            }
            // Devices, pipes and comments.
            _ => continue,
        };
        folder.add(&name, content)?;
    }
    // A gzip file's checksum comes after the padding that follows the last entry.
    io::copy(&mut archive.into_inner().take(1 << 24), &mut io::sink())?;
    Ok(())
}
