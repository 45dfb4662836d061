//! The embedded namespace as Hadoop's `FileSystem` class expects it. Each request names a root and a path in it.
//!
//! | Verb | Further fields | Reply |
//! |---|---|---|
//! | `mount` | | The folder where relative paths start |
//! | `status`, `list` | | Ten fields for each file: see [`describe`] |
//! | `open` | | The local file, to read or append to |
//! | `create` | overwrite, mode, replication, block size | The local file, which is empty |
//! | `mkdirs` | mode | |
//! | `rename` | the new path | Whether it was done |
//! | `delete` | recursive | Whether it was done |
//! | `truncate` | length | |
//! | `change` | owner, group, mode, replication, modified, accessed; empty to keep | |
//! | `space` | | Capacity, used and available bytes |
//! | `begin` | | The staging folder of a job's [output](super::output), which may be local too |
//! | `commit`, `abort` | | |

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use howdah_conf::{Configuration, Home};
use howdah_fs::{Change, Kind, Path, Resolver, Status};

use super::Reply;
use super::output::Outputs;
use super::wire::{Request, malformed};
use crate::cache::Key;

/// A root's URI, and the replication and block size of the files that are made through it.
type Mount = (String, Option<(u16, u64)>);

pub(super) struct Files {
    conf: Configuration,
    home: Home,
    scratch: PathBuf,
    roots: HashMap<Mount, Path>,
    outputs: Outputs,
}

impl Files {
    pub(super) fn new(conf: Configuration, home: Home, scratch: PathBuf) -> Self {
        Self { conf, home, scratch, roots: HashMap::new(), outputs: Outputs::default() }
    }

    pub(super) fn answer(&mut self, verb: &str, mut request: Request) -> Reply {
        let (uri, name): (String, String) = (request.next()?, request.next()?);
        let root = self.root((uri.clone(), None))?;
        let path = root.join(&name);
        match verb {
            "mount" => return Ok(vec![root.user_folder().unwrap_or(root).as_str().into()]),
            "status" => return describe("", &status(&path)?),
            "list" => return list(&path),
            "open" if status(&path)?.kind == Kind::Dir => {
                return Err(io::Error::new(ErrorKind::NotFound, format!("Path is not a file: {name}")));
            }
            "open" => return self.local(&path),
            "create" => {
                let (overwrites, mode) = (request.next()?, request.next()?);
                let path = self.root((uri, Some((request.next()?, request.next()?))))?.join(&name);
                create(&path, overwrites, mode)?;
                return self.local(&path);
            }
            "rename" => return Ok(vec![rename(&path, root.join(&request.next::<String>()?))?.to_string()]),
            "delete" => return Ok(vec![delete(&path, request.next()?)?.to_string()]),
            "space" => {
                let space = path.space()?;
                return Ok([space.capacity, space.used, space.available].map(|bytes| bytes.to_string()).into());
            }
            "begin" => return Ok(vec![self.outputs.begin(&path)?.as_str().into()]),
            "commit" => self.outputs.commit(&path)?,
            "abort" => self.outputs.abort(&path),
            "mkdirs" => mkdirs(&path, request.next()?)?,
            "truncate" => truncate(&path, request.next()?)?,
            "change" => path.change(&change(request)?)?,
            _ => return Err(malformed()),
        }
        Ok(Vec::new())
    }

    fn root(&mut self, mount: Mount) -> io::Result<Path> {
        if let Some(root) = self.roots.get(&mount) {
            return Ok(root.clone());
        }
        let mut conf = self.conf.clone();
        // The JVM has applied its own default, and sends the mode of all that it makes.
        conf.unset("fs.permissions.umask-mode");
        conf.set("fs.defaultFS", "file:///");
        if let Some((replication, block_size)) = mount.1 {
            conf.set("dfs.replication", replication);
            conf.set("dfs.blocksize", block_size);
        }
        let root = Resolver::at_home(&conf, self.home.clone())?.resolve(&mount.0)?;
        self.roots.insert(mount, root.clone());
        Ok(root)
    }

    /// A name by which the JVM can open `path`. In some locales it can spell only ASCII, so other names get a link.
    fn local(&self, path: &Path) -> Reply {
        let mut file = path.local().ok_or_else(|| io::Error::other(format!("{path} is not a plain file")))?;
        if !file.as_os_str().is_ascii() {
            let mut key = Key::default();
            key.add(file.as_os_str().as_encoded_bytes());
            let link = self.scratch.join(key.finish());
            if !link.is_symlink() {
                symlink(file, &link)?;
            }
            file = link;
        }
        Ok(vec![file.display().to_string()])
    }
}

fn status(path: &Path) -> io::Result<Status> {
    let absent = || io::Error::new(ErrorKind::NotFound, format!("File does not exist: {}", path.uri()));
    path.try_status()?.ok_or_else(absent)
}

/// Name, length, is a folder, replication, block size, modified, accessed, mode, owner and group.
fn describe(name: &str, status: &Status) -> Reply {
    let (attributes, is_folder) = (status.path.attributes()?, status.kind == Kind::Dir);
    let millis = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis().to_string();
    Ok(vec![
        name.into(),
        status.len.to_string(),
        is_folder.to_string(),
        attributes.replication.to_string(),
        if is_folder { 0 } else { status.block_size }.to_string(),
        millis(status.modified),
        millis(attributes.accessed),
        attributes.mode.to_string(),
        attributes.owner,
        attributes.group,
    ])
}

/// The list of a file is that file, with no name.
fn list(path: &Path) -> Reply {
    let own = status(path)?;
    if own.kind != Kind::Dir {
        return describe("", &own);
    }
    let (mut children, mut fields) = (path.list()?, Vec::new());
    // A NameNode compares the bytes of names as signed numbers.
    children.sort_by(|a, b| a.path.name().bytes().map(u8::cast_signed).cmp(b.path.name().bytes().map(u8::cast_signed)));
    for child in children {
        match describe(child.path.name(), &child) {
            Err(e) if e.kind() == ErrorKind::NotFound => {} // Deleted since the folder was read.
            description => fields.extend(description?),
        }
    }
    Ok(fields)
}

fn create(path: &Path, overwrites: bool, mode: u32) -> io::Result<()> {
    match path.try_status()? {
        Some(old) if old.kind == Kind::Dir => return Err(exists(path, "already exists as a directory")),
        Some(_) if !overwrites => return Err(exists(path, "already exists")),
        Some(_) => path.delete()?,
        None => path.join("..").mkdirs()?,
    }
    drop(path.create()?);
    set_mode(path, mode)
}

fn mkdirs(path: &Path, mode: u32) -> io::Result<()> {
    match path.try_status()? {
        Some(old) if old.kind == Kind::Dir => Ok(()),
        Some(_) => Err(exists(path, "is not a directory")),
        None => path.mkdirs().map_err(io::Error::from).and_then(|()| set_mode(path, mode)),
    }
}

fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    Ok(path.change(&Change { mode: Some(mode), ..Change::default() })?)
}

/// As in HDFS, a folder as the target takes the source in, and what cannot be done is no error.
fn rename(from: &Path, mut to: Path) -> io::Result<bool> {
    let is_folder = |path: &Path| path.try_status().map(|found| found.is_some_and(|found| found.kind == Kind::Dir));
    if is_folder(&to)? {
        to = to.join(from.name());
    }
    if to.as_str() == from.as_str() {
        return Ok(from.exists()?);
    }
    if !from.exists()? || to.starts_with(from) || to.exists()? || !is_folder(&to.join(".."))? {
        return Ok(false);
    }
    from.rename(&to)?;
    Ok(true)
}

fn delete(path: &Path, is_recursive: bool) -> io::Result<bool> {
    match path.try_status()? {
        Some(found) if found.kind == Kind::Dir && !is_recursive && !path.list()?.is_empty() => {
            Err(io::Error::new(ErrorKind::DirectoryNotEmpty, path.as_str()))
        }
        Some(_) if path.parent().is_some() => {
            if is_recursive { path.delete_all() } else { path.delete() }?;
            Ok(true)
        }
        _ => Ok(false),
    }
}

fn truncate(path: &Path, length: u64) -> io::Result<()> {
    if length > status(path)?.len {
        return Err(io::Error::other(format!("Cannot truncate to a larger file size: {path}")));
    }
    Ok(path.truncate(length)?)
}

fn change(mut request: Request) -> io::Result<Change> {
    let time = |millis: Option<u64>| millis.and_then(|millis| UNIX_EPOCH.checked_add(Duration::from_millis(millis)));
    Ok(Change {
        owner: request.optional()?,
        group: request.optional()?,
        mode: request.optional()?,
        replication: request.optional()?,
        modified: time(request.optional()?),
        accessed: time(request.optional()?),
    })
}

fn exists(path: &Path, problem: &str) -> io::Error {
    io::Error::new(ErrorKind::AlreadyExists, format!("{} {problem}", path.as_str()))
}
