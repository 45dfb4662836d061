//! Turns what a user typed into a [`Path`].

use std::env;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use howdah_conf::{Configuration, Home, Uri};

use crate::roots::Roots;
use crate::{Error, MemoryFs, Path, Result};

/// Knows which file system each path means. A path that it cannot reach is an error, never another path.
#[derive(Clone, Debug)]
pub struct Resolver {
    roots: Arc<Roots>,
    /// The root for paths with no scheme. Like the next fields, it fails only the paths that need it.
    default: Result<Path>,
    /// Where relative paths start.
    working: Result<Path>,
    /// Where relative paths on the local disk start.
    local_working: Result<Path>,
}

impl Resolver {
    /// Follows `fs.defaultFS` for paths with no scheme. Relative paths start at the working folder as it is now, or
    /// in HDFS at `/user/NAME`.
    pub fn new(conf: &Configuration) -> Result<Resolver> {
        Ok(Self::over(Roots::new(conf, Home::locate().map_err(Error::from))?))
    }

    /// Like [`new`](Self::new), with the embedded namespace of `home` and not that of the usual one.
    pub fn at_home(conf: &Configuration, home: Home) -> Result<Resolver> {
        Ok(Self::over(Roots::new(conf, Ok(home))?))
    }

    fn over(roots: Roots) -> Resolver {
        let (default, local_working) = (roots.default(), working_folder().map(|folder| roots.local.join(&folder)));
        let working = match default.clone() {
            Ok(root) if root == roots.local => local_working.clone(),
            root => root.map(|root| root.user_folder().unwrap_or(root)),
        };
        Resolver { roots: Arc::new(roots), default, working, local_working }
    }

    /// Puts every path in `fs`, `file:` URIs too. Relative paths start at its root.
    pub fn in_memory(fs: &MemoryFs) -> Resolver {
        let (roots, root) = (Arc::new(Roots::only(fs.path("/"))), Ok(fs.path("/")));
        Resolver { roots, default: root.clone(), working: root.clone(), local_working: root }
    }

    /// The same resolver, with relative paths starting at `folder`.
    pub fn with_working_folder(self, folder: Path) -> Resolver {
        Resolver { working: Ok(folder), ..self }
    }

    /// A resolver to which paths with no scheme are local, whatever `fs.defaultFS` says.
    pub fn local(&self) -> Resolver {
        Resolver { default: Ok(self.roots.local.clone()), working: self.local_working.clone(), ..self.clone() }
    }

    /// The path that `text` names. No character in it is special, and nothing needs to exist.
    pub fn resolve(&self, text: &str) -> Result<Path> {
        Ok(self.start(text)?.join(Uri::parse(text).path))
    }

    /// The folder from which the path in `text` counts.
    pub(crate) fn start(&self, text: &str) -> Result<Path> {
        let uri = Uri::parse(text);
        match (uri.scheme, &self.default) {
            (Some(scheme), Ok(root)) if root.prefix() == format!("{scheme}://{}", uri.authority) => Ok(root.clone()),
            (Some(_), _) => self.roots.of(text),
            (None, _) if text.is_empty() => Err(Error::plain(ErrorKind::InvalidInput, "a path cannot be empty")),
            (None, default) if text.starts_with('/') => default.clone(),
            (None, _) => self.working.clone(),
        }
    }
}

fn working_folder() -> Result<String> {
    let not_text = |_| io::Error::new(ErrorKind::InvalidFilename, "its name is not UTF-8");
    let folder = env::current_dir().and_then(|folder| folder.into_os_string().into_string().map_err(not_text));
    folder.map_err(|cause| Error::new("use", "the working folder", cause))
}
