//! Turns what a user typed into a [`Path`].

use std::env;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use howdah_conf::{Configuration, Uri, redact_url};

use crate::local::DEFAULT_BLOCK_SIZE;
use crate::{Error, LocalFs, MemoryFs, Path, Result};

const BLOCK_SIZE_KEY: &str = "fs.local.block.size";

/// Knows which file system each path means. A path that it cannot reach is an error, never another path.
#[derive(Clone, Debug)]
pub struct Resolver {
    /// The root for `file:` URIs.
    local: Path,
    /// The root for paths with no scheme. Like the next field, it fails only the paths that need it.
    default: Result<Path>,
    /// Where relative paths start.
    working: Result<Path>,
}

impl Resolver {
    /// Follows `fs.defaultFS` for paths with no scheme. Relative paths start at the working folder as it is now.
    pub fn new(conf: &Configuration) -> Result<Resolver> {
        let block_size = match conf.get_size(BLOCK_SIZE_KEY)? {
            Some(0) => return Err(conf.invalid(BLOCK_SIZE_KEY, "more than zero").into()),
            size => size.unwrap_or(DEFAULT_BLOCK_SIZE),
        };
        let local = Path::root(Arc::new(LocalFs::new(block_size)));
        let default = root_of(&local, &conf.default_fs()?).map_err(|e| {
            Error::plain(e.kind(), format!("{e} (paths with no scheme go there because of fs.defaultFS)"))
        });
        let working = default.clone().and_then(|root| Ok(root.join(&working_folder()?)));
        Ok(Resolver { local, default, working })
    }

    /// Puts every path in `fs`, `file:` URIs too. Relative paths start at its root.
    pub fn in_memory(fs: &MemoryFs) -> Resolver {
        let root = fs.path("/");
        Resolver { local: root.clone(), default: Ok(root.clone()), working: Ok(root) }
    }

    /// The same resolver, with relative paths starting at `folder`.
    pub fn with_working_folder(self, folder: Path) -> Resolver {
        Resolver { working: Ok(folder), ..self }
    }

    /// The path that `text` names. No character in it is special, and nothing needs to exist.
    pub fn resolve(&self, text: &str) -> Result<Path> {
        Ok(self.start(text)?.join(Uri::parse(text).path))
    }

    /// The folder from which the path in `text` counts.
    pub(crate) fn start(&self, text: &str) -> Result<Path> {
        match Uri::parse(text).scheme {
            Some(_) => root_of(&self.local, text),
            None if text.is_empty() => Err(Error::plain(ErrorKind::InvalidInput, "a path cannot be empty")),
            None if text.starts_with('/') => self.default.clone(),
            None => self.working.clone(),
        }
    }
}

/// The root of the file system that the URI `text` names.
fn root_of(local: &Path, text: &str) -> Result<Path> {
    let uri = Uri::parse(text);
    let scheme = uri.scheme.unwrap_or_default();
    let problem = if uri.is_local() || local.fs.prefix().strip_suffix(':') == Some(scheme) && uri.authority.is_empty() {
        return Ok(local.clone());
    } else if scheme.eq_ignore_ascii_case("file") {
        "what follows file:// is taken for a host; write a local path as file:///path".to_owned()
    } else {
        format!("the {scheme}: file system is not supported; write a local path as file:///path")
    };
    Err(Error::new("use", redact_url(text), io::Error::new(ErrorKind::Unsupported, problem)))
}

fn working_folder() -> Result<String> {
    let not_text = |_| io::Error::new(ErrorKind::InvalidFilename, "its name is not UTF-8");
    let folder = env::current_dir().and_then(|folder| folder.into_os_string().into_string().map_err(not_text));
    folder.map_err(|cause| Error::new("use", "the working folder", cause))
}
