//! The folder in which Howdah keeps its own data.

use std::env;
use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{self, Component, Path, PathBuf};

use crate::{Error, Result};

/// Howdah's home. Nothing is created until a [`folder`](Self::folder) in it is asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    path: PathBuf,
}

impl Home {
    /// `$HOWDAH_HOME`, or else `howdah` in the platform's folder for user data: `$XDG_DATA_HOME` or
    /// `~/.local/share` on Linux, and `~/Library/Application Support` on macOS.
    pub fn locate() -> Result<Home> {
        let chosen = env::var_os("HOWDAH_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = chosen.or_else(|| Some(dirs::data_dir()?.join("howdah")));
        Self::at(&path.ok_or_else(|| Error::Usage("this user has no home folder; set HOWDAH_HOME".into()))?)
    }

    /// The home at `path`. As in a shell's `cd`, a `..` in it drops the name before it.
    pub fn at(path: &Path) -> Result<Home> {
        let absolute = path::absolute(path).map_err(|cause| Error::Io { action: "locate", path: path.into(), cause });
        let mut path = PathBuf::new();
        for part in absolute?.components() {
            match part {
                Component::ParentDir => drop(path.pop()),
                _ => path.push(part),
            }
        }
        Ok(Home { path })
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The subfolder `name`. Whatever is missing of it and the home is created, for this user alone (mode 0700).
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Error::Usage(format!("\"{name}\" is not a name inside {}", self.path.display())));
        }
        let path = self.path.join(name);
        match DirBuilder::new().recursive(true).mode(0o700).create(&path) {
            Ok(()) => Ok(path),
            Err(cause) => Err(Error::Io { action: "create Howdah's folder (HOWDAH_HOME moves it)", path, cause }),
        }
    }
}
