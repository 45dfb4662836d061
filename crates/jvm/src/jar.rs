//! Reading and writing jars.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use memchr::memmem;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::error::Context;
use crate::{Error, Result};

/// How much of a manifest or a settings file is read.
const MAX_ENTRY_BYTES: u64 = 16 << 20;
/// How much of a jar's classes is searched for a mention of HBase.
const MAX_SEARCHED_BYTES: u64 = 8 << 20;
const HBASE_PACKAGE: &str = "org/apache/hadoop/hbase/";

/// A jar that is open for reading.
pub struct Jar {
    path: PathBuf,
    archive: ZipArchive<BufReader<File>>,
}

impl Jar {
    /// Reads the list of its entries. The errors are worded as Hadoop's are.
    pub fn open(path: &Path) -> Result<Jar> {
        if !path.is_file() {
            return Err(Error::Invalid(format!("JAR does not exist or is not a normal file: {}", path.display())));
        }
        let archive = ZipArchive::new(BufReader::new(File::open(path).when("read", path)?))
            .map_err(|cause| Error::Invalid(format!("Error opening job jar: {}: {cause}", path.display())))?;
        Ok(Jar { path: path.into(), archive })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it has no entries, like the stand-ins that `howdah link` writes.
    pub fn is_empty(&self) -> bool {
        self.archive.is_empty()
    }

    /// Whether it has the class with this full name.
    pub fn has_class(&self, name: &str) -> bool {
        self.archive.index_for_name(&format!("{}.class", name.replace('.', "/"))).is_some()
    }

    /// Whether every class in it, and there is at least one, is in `package` or below.
    pub fn is_all_in(&self, package: &str) -> bool {
        let folder = package.replace('.', "/") + "/";
        let classes = self.classes();
        !classes.is_empty() && classes.iter().all(|name| name.starts_with(&folder))
    }

    /// The `Main-Class` of its manifest.
    pub fn main_class(&mut self) -> Result<Option<String>> {
        Ok(self.entry("META-INF/MANIFEST.MF")?.and_then(|manifest| main_class(&manifest)))
    }

    /// The content of a small entry, if it is there.
    pub(crate) fn entry(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(index) = self.archive.index_for_name(name) else { return Ok(None) };
        let (entry, mut content) = (self.archive.by_index(index).when("read", &self.path)?, Vec::new());
        entry.take(MAX_ENTRY_BYTES).read_to_end(&mut content).when("read", &self.path)?;
        Ok(Some(content))
    }

    /// Whether its classes use HBase's client, and it does not bring that along.
    pub(crate) fn needs_hbase(&mut self) -> bool {
        if self.has_class("org.apache.hadoop.hbase.HBaseConfiguration") {
            return false;
        }
        let (mut left, mut class) = (MAX_SEARCHED_BYTES, Vec::new());
        for name in self.classes() {
            class.clear();
            // A class that cannot be read is for the JVM to report.
            let _ = self.archive.by_name(&name).map(|entry| entry.take(left).read_to_end(&mut class));
            left -= class.len() as u64;
            if left == 0 || memmem::find(&class, HBASE_PACKAGE.as_bytes()).is_some() {
                return left > 0;
            }
        }
        false
    }

    fn classes(&self) -> Vec<String> {
        let names = (0..self.archive.len()).filter_map(|index| self.archive.name_for_index(index)?.ok());
        names.filter(|name| name.ends_with(".class")).map(String::from).collect()
    }
}

/// A line that starts with a space continues the one before, and the main section ends at an empty line.
fn main_class(manifest: &[u8]) -> Option<String> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    for line in manifest.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line)) {
        match (line, lines.last_mut()) {
            ([], _) => break,
            ([b' ', rest @ ..], Some(last)) => last.extend(rest),
            _ => lines.push(line.into()),
        }
    }
    let mut fields = lines.iter().filter_map(|line| str::from_utf8(line).ok()?.split_once(':'));
    let (_, name) = fields.find(|(key, _)| key.eq_ignore_ascii_case("Main-Class"))?;
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}

/// Writes a jar of these names and contents. They are not compressed, so that they load quickly.
pub(crate) fn write(file: &Path, entries: &[(String, Vec<u8>)]) -> Result<()> {
    create(file, |jar| {
        entries.iter().try_for_each(|(name, content)| {
            jar.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            jar.write_all(content)
        })
    })
}

/// Writes a jar of all the classes in `sources`. Of two with one name, the first counts.
pub(crate) fn merge(file: &Path, sources: &[PathBuf]) -> Result<()> {
    let mut sources = sources.iter().map(|source| Jar::open(source)).collect::<Result<Vec<_>>>()?;
    let mut seen = BTreeSet::new();
    create(file, |jar| {
        for source in &mut sources {
            let names = source.classes().into_iter().filter(|name| !name.starts_with("META-INF/"));
            for name in names.filter(|name| seen.insert(name.clone())) {
                jar.raw_copy_file(source.archive.by_name(&name)?)?;
            }
        }
        Ok(())
    })
}

fn create(file: &Path, fill: impl FnOnce(&mut ZipWriter<BufWriter<File>>) -> io::Result<()>) -> Result<()> {
    let mut jar = ZipWriter::new(BufWriter::new(File::create(file).when("write", file)?));
    fill(&mut jar).and_then(|()| jar.finish()?.flush()).when("write", file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_may_span_lines_and_is_only_in_the_main_section() {
        assert_eq!(main_class(b"A: b\r\nmain-class: a.very.lo\r\n ng.Name\r\n\r\n").unwrap(), "a.very.long.Name");
        assert_eq!(main_class(b"A: b\n\nName: c\nMain-Class: d\n"), None);
    }

    #[test]
    fn a_damaged_jar_is_read_or_refused() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(8));
        let file = folder.path().join("a.jar");
        let entries = [("META-INF/MANIFEST.MF", "Main-Class: a.B\n"), ("a/B.class", "org/apache/hadoop/hbase/Cell")];
        write(&file, &entries.map(|(name, content)| (name.into(), content.into()))).unwrap();
        let read = || Jar::open(&file).and_then(|mut jar| Ok((jar.main_class()?, jar.needs_hbase())));
        assert_eq!(read().unwrap(), (Some("a.B".into()), true));

        let whole = std::fs::read(&file).unwrap();
        for _ in 0..500 {
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] = random.u8(..);
            std::fs::write(&file, bytes).unwrap();
            assert!(read().err().is_none_or(|error| error.to_string().contains("a.jar")));
        }
    }
}
