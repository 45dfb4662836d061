//! A place in a file system: its name and how names combine.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::FileSystem;

/// An absolute path together with its file system. It is cheap to clone, and compares by its URI.
#[derive(Clone)]
pub struct Path {
    pub(crate) fs: Arc<dyn FileSystem>,
    pub(crate) path: Arc<str>,
}

impl Path {
    /// The top folder of `fs`.
    pub fn root(fs: Arc<dyn FileSystem>) -> Path {
        Path { fs, path: "/".into() }
    }

    /// A path of the operating system's, on the local file system.
    pub fn on_disk(path: &std::path::Path) -> crate::Result<Path> {
        let error = |cause| crate::Error::new("use", path.display(), cause);
        let absolute = std::path::absolute(path).map_err(error)?;
        let not_text = || error(std::io::Error::new(std::io::ErrorKind::InvalidFilename, "its name is not UTF-8"));
        Ok(Path::root(Arc::new(crate::LocalFs::default())).join(absolute.to_str().ok_or_else(not_text)?))
    }

    /// Hadoop's form, such as `file:/a/b`, with nothing escaped. [`resolve`](crate::Resolver::resolve) reverses it.
    pub fn uri(&self) -> String {
        format!("{}{}", self.fs.prefix(), self.path)
    }

    /// The path within its file system, such as `/a/b`.
    pub fn as_str(&self) -> &str {
        &self.path
    }

    /// The last part, which is empty for the root.
    pub fn name(&self) -> &str {
        split(&self.path).1
    }

    /// The folder that holds this path, unless it is the root.
    pub fn parent(&self) -> Option<Path> {
        let (parent, name) = split(&self.path);
        (!name.is_empty()).then(|| Path { fs: self.fs.clone(), path: parent.into() })
    }

    /// This path followed by `relative`, even if that starts with `/`. As in Hadoop, `..` drops the part before it
    /// without a look at the disk.
    pub fn join(&self, relative: &str) -> Path {
        let mut path = String::with_capacity(self.path.len() + 1 + relative.len());
        path.push_str(self.path.trim_end_matches('/'));
        for part in relative.split('/') {
            match part {
                "" | "." => {}
                ".." => path.truncate(path.rfind('/').unwrap_or(0)),
                name => path.extend(["/", name]),
            }
        }
        Path { fs: self.fs.clone(), path: if path.is_empty() { "/".into() } else { path.into() } }
    }

    /// The name by which other programs can open this path, if it is on the local disk or in the embedded namespace.
    pub fn local(&self) -> Option<std::path::PathBuf> {
        self.fs.local(&self.path)
    }

    /// What stands before the path in its URI. Two paths are in one file system if theirs are equal.
    pub fn prefix(&self) -> &str {
        self.fs.prefix()
    }

    /// The user's own folder in this file system: `/user/NAME` in HDFS.
    pub fn user_folder(&self) -> Option<Path> {
        Some(Path::root(self.fs.clone()).join(&self.fs.user_folder()?))
    }

    /// Whether this is `folder` or lies under it, by their names alone.
    pub fn starts_with(&self, folder: &Path) -> bool {
        self.prefix() == folder.prefix() && std::path::Path::new(self.as_str()).starts_with(folder.as_str())
    }

    fn key(&self) -> (&str, &str) {
        (self.fs.prefix(), &self.path)
    }
}

/// The folder and the name of a normal path. The root is its own folder, with an empty name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    let (parent, name) = path.rsplit_once('/').unwrap_or_default();
    (if parent.is_empty() { "/" } else { parent }, name)
}

/// What a user should read: a plain path for a local file, and otherwise the URI.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.fs.display_prefix(), self.path)
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.uri().fmt(f)
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Path {}

impl PartialOrd for Path {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Path {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Path {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
