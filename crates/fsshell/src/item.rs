//! A path together with the way that the user wrote it, which is how it is shown.

use std::fmt;
use std::io::ErrorKind;
use std::path::PathBuf;

use howdah_conf::Uri;
use howdah_fs::{Child, Kind, Matches, Path, Resolver, Status};

use crate::fault::{Fault, Outcome};

#[derive(Clone)]
pub(crate) struct Item {
    text: String,
    pub(crate) path: Path,
    /// What was there when the item was made.
    pub(crate) found: Option<Status>,
    /// Whether a listing showed it to be a symbolic link.
    pub(crate) is_link: bool,
}

impl Item {
    /// The path that `text` names, with no character special.
    pub(crate) fn literal(files: &Resolver, text: &str) -> Outcome<Item> {
        Self::look(text.to_owned(), files.resolve(not_empty(text)?)?)
    }

    /// The path on the local disk that `text` names. Scripts write a space as `%20`, since Hadoop took it for a URI.
    pub(crate) fn local(files: &Resolver, text: &str) -> Outcome<Item> {
        let (files, uri) = (files.local(), Uri::parse(text));
        let text = if uri.is_local() { uri.path } else { text };
        match Self::literal(&files, text)? {
            absent if absent.found.is_none() && text.contains("%20") => {
                Self::literal(&files, &text.replace("%20", " "))
            }
            item => Ok(item),
        }
    }

    /// What `pattern` matches. If it has no wildcard that is one item, whether or not it exists.
    pub(crate) fn glob(files: &Resolver, pattern: &str) -> Outcome<Vec<Item>> {
        let Matches { found, literal } = files.glob_where(not_empty(pattern)?, |_| true)?;
        if let Some(path) = literal.filter(|_| found.is_empty()) {
            return Ok(vec![Item { text: unescaped(pattern), path, found: None, is_link: false }]);
        }
        let uri = Uri::parse(pattern);
        let show = |path: &Path| -> Outcome<String> {
            Ok(match uri.scheme {
                Some(scheme) => format!("{scheme}://{}{}", uri.authority, path.as_str()),
                None if pattern.starts_with('/') => path.as_str().to_owned(),
                None => relative(files.resolve(".")?.as_str(), path.as_str()),
            })
        };
        found.into_iter().map(|status| Ok(Item::of(show(&status.path)?, status, false))).collect()
    }

    /// The symbolic link that `text` names, if it is one, whether or not it can be followed.
    pub(crate) fn link(files: &Resolver, text: &str) -> Option<Item> {
        let path = files.resolve(text).ok().filter(Path::is_link)?;
        Some(Item { text: text.to_owned(), path, found: None, is_link: true })
    }

    fn look(text: String, path: Path) -> Outcome<Item> {
        Ok(Item { found: path.try_status()?, text, path, is_link: false })
    }

    fn of(text: String, status: Status, is_link: bool) -> Item {
        Item { text, path: status.path.clone(), found: Some(status), is_link }
    }

    /// The entry `name` of this folder.
    pub(crate) fn child(&self, name: &str) -> Outcome<Item> {
        Self::look(self.child_text(name), self.path.join(name))
    }

    /// What this folder holds, by name. A link to a folder above itself is an error, so every walk ends.
    pub(crate) fn children(&self) -> Outcome<Vec<Outcome<Item>>> {
        let item = |Child { is_link, status }| {
            let status: Status = status?;
            let item = Item::of(self.child_text(status.path.name()), status, is_link);
            if is_link && item.is_dir() {
                let target = real_path(&item.path);
                if std::iter::successors(item.path.parent(), Path::parent).any(|above| real_path(&above) == target) {
                    return Err(Fault::at(item, "Is a link to a directory that contains it"));
                }
            }
            Ok(item)
        };
        Ok(self.path.children(|_| true)?.into_iter().map(item).collect())
    }

    fn child_text(&self, name: &str) -> String {
        match self.text.as_str() {
            "." => name.to_owned(),
            folder if folder.ends_with('/') => format!("{folder}{name}"),
            folder => format!("{folder}/{name}"),
        }
    }

    pub(crate) fn status(&self) -> Outcome<&Status> {
        self.found.as_ref().ok_or_else(|| Fault::not_found(self))
    }

    /// The status of what must not be a folder.
    pub(crate) fn file(&self) -> Outcome<&Status> {
        if self.is_dir() { Err(Fault::is_dir(self)) } else { self.status() }
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        self.found.as_ref().map(|status| status.kind)
    }

    pub(crate) fn is_dir(&self) -> bool {
        self.kind() == Some(Kind::Dir)
    }

    /// Whether it is written as only a folder can be, such as `out/`.
    pub(crate) fn is_written_as_dir(&self) -> bool {
        matches!(self.text.rsplit('/').next(), Some("" | "." | ".."))
    }

    /// Fails unless the folder exists that a new file here would go into.
    pub(crate) fn require_folder(&self) -> Outcome {
        let folder = if self.is_written_as_dir() { self.path.clone() } else { self.path.join("..") };
        if folder.exists()? {
            return Ok(());
        }
        Err(Fault::at(self, format_args!("No such file or directory: `{}'", qualified(&self.path))))
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A path's full URI, with the two slashes that Hadoop's shell gives to local ones too.
pub(crate) fn qualified(path: &Path) -> String {
    let slashes = if path.prefix().ends_with(':') { "//" } else { "" };
    format!("{}{slashes}{}", path.prefix(), path.as_str())
}

/// Where `path` is or would be on the local disk, with links resolved.
pub(crate) fn real_path(path: &Path) -> Option<PathBuf> {
    match path.local()?.canonicalize() {
        Err(e) if e.kind() == ErrorKind::NotFound => Some(real_path(&path.parent()?)?.join(path.name())),
        real => real.ok(),
    }
}

/// Whether `path` is `folder` or lies under it, by any name that either has.
pub(crate) fn is_within(path: &Path, folder: &Path) -> bool {
    path.starts_with(folder) || real_path(path).zip(real_path(folder)).is_some_and(|(path, top)| path.starts_with(top))
}

fn not_empty(text: &str) -> Outcome<&str> {
    if text.is_empty() { Err(Fault::Usage("Can not create a Path from an empty string".into())) } else { Ok(text) }
}

fn unescaped(pattern: &str) -> String {
    let mut chars = pattern.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })).collect()
}

/// The way from the folder `from` to `to`.
fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| path.split('/').filter(|name| !name.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let steps: Vec<_> = from[shared..].iter().map(|_| "..").chain(to[shared..].iter().copied()).collect();
    if steps.is_empty() { ".".into() } else { steps.join("/") }
}
