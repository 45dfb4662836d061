//! Which file system a URI's scheme and authority stand for.
//!
//! | URI | File system |
//! |---|---|
//! | `file:///` | the local disk |
//! | `hdfs:///` | that of `fs.defaultFS` if it names a host, and otherwise the embedded namespace |
//! | `hdfs://localhost:9000` | the embedded namespace, if that address is bound to it and nothing listens there |
//! | any other | an error that names it |

use std::io::{self, ErrorKind};
use std::sync::Arc;

use howdah_conf::{Configuration, Home, Uri, redact_url};

use crate::embedded::{EmbeddedFs, Settings};
use crate::local::DEFAULT_BLOCK_SIZE;
use crate::{Error, LocalFs, Loopback, Namespace, Path, Result};

const BLOCK_SIZE_KEY: &str = "fs.local.block.size";

#[derive(Debug)]
pub(crate) struct Roots {
    pub(crate) local: Path,
    default_fs: String,
    /// A fault here fails only the paths that need it.
    embedded: Result<(Namespace, Settings)>,
}

impl Roots {
    pub(crate) fn new(conf: &Configuration, home: Result<Home>) -> Result<Self> {
        let block_size = match conf.get_size(BLOCK_SIZE_KEY)? {
            Some(0) => return Err(conf.invalid(BLOCK_SIZE_KEY, "more than zero").into()),
            size => size.unwrap_or(DEFAULT_BLOCK_SIZE),
        };
        Ok(Self {
            local: Path::root(Arc::new(LocalFs::new(block_size))),
            default_fs: conf.default_fs()?,
            embedded: home.and_then(|home| Ok((Namespace::of(&home)?, Settings::new(conf)?))),
        })
    }

    /// One file system that stands for the local disk, and no other.
    pub(crate) fn only(root: Path) -> Self {
        let embedded = Err(Error::plain(ErrorKind::Unsupported, "there is no embedded namespace in memory"));
        Self { local: root, default_fs: "file:///".into(), embedded }
    }

    /// The root for paths with no scheme.
    pub(crate) fn default(&self) -> Result<Path> {
        let because = "paths with no scheme go there because of fs.defaultFS";
        self.of(&self.default_fs).map_err(|e| Error::plain(e.kind(), format!("{e} ({because})")))
    }

    /// The root of the file system that the URI `text` names.
    pub(crate) fn of(&self, text: &str) -> Result<Path> {
        let uri = Uri::parse(text);
        let scheme = uri.scheme.unwrap_or_default().to_ascii_lowercase();
        let problem = match scheme.as_str() {
            own if uri.is_local() || self.local.prefix().strip_suffix(':') == Some(own) && uri.authority.is_empty() => {
                return Ok(self.local.clone());
            }
            "hdfs" => return self.hdfs(text, uri.authority),
            "file" => "what follows file:// is taken for a host; write a local path as file:///path".to_owned(),
            _ => format!("the {scheme}: file system is not supported; write a local path as file:///path"),
        };
        Err(refusal(text, problem))
    }

    fn hdfs(&self, text: &str, authority: &str) -> Result<Path> {
        let default = Uri::parse(&self.default_fs);
        // The namespace has one prefix however it was spelled, so that its paths compare equal and can be renamed.
        let usual = if default.is_local() {
            Ok("")
        } else if default.scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case("hdfs")) {
            self.check(&self.default_fs, default.authority)
        } else {
            Err(refusal(text, format!("it names no host, and fs.defaultFS is {}", redact_url(&self.default_fs))))
        };
        let authority = match authority {
            "" => usual?,
            named if usual.as_ref().is_ok_and(|usual| *usual == named) => named,
            named => usual.unwrap_or(self.check(text, named)?),
        };
        let (namespace, settings) = self.embedded.as_ref().map_err(Error::clone)?;
        Ok(Path::root(Arc::new(EmbeddedFs::open(namespace, authority, settings)?)))
    }

    /// Returns `authority` if it stands for the embedded namespace.
    fn check<'a>(&self, text: &str, authority: &'a str) -> Result<&'a str> {
        let is_bound = |address| self.embedded.as_ref().map_err(Error::clone)?.0.is_bound(address);
        let problem = match Loopback::parse(authority) {
            _ if authority.is_empty() => return Ok(authority),
            None => "reaching an HDFS cluster is not supported; hdfs:///path, with no host, is the embedded namespace",
            Some(address) if !is_bound(address)? => {
                "reaching an HDFS cluster is not supported; if this address is fs.defaultFS and no NameNode runs \
                 there, `hdfs namenode -format` makes it stand for the embedded namespace"
            }
            Some(address) if address.has_listener() => {
                "this address stands for the embedded namespace, but now another program listens there; stop that \
                 program, or use hdfs:/// in its place"
            }
            Some(_) => return Ok(authority),
        };
        Err(refusal(text, problem))
    }
}

fn refusal(text: &str, problem: impl Into<String>) -> Error {
    Error::new("use", redact_url(text), io::Error::new(ErrorKind::Unsupported, problem.into()))
}
