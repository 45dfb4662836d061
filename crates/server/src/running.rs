//! The servers that are up on a home.
//!
//! Each has a file `servers/*.json`, with the fields of [`Running`] and `"version": 1`. The server locks it before it
//! gives it that name, so a file whose lock is free is that of a dead server.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use howdah_conf::{Configuration, Home};
use jiff::Timestamp;
use rustix::process::{Pid, Signal, kill_process};
use serde::{Deserialize, Serialize};

use crate::{Context, Error, Ports, Result, Service};

const FOLDER: &str = "servers";
const VERSION: u32 = 1;

/// Where a server is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Running {
    version: u32,
    /// Its process.
    pub pid: u32,
    /// In another container, that number would be another process's.
    pid_namespace: Option<PathBuf>,
    /// When it started.
    pub started: Timestamp,
    /// The name that it advertises.
    pub host: String,
    /// Where it listens.
    pub address: IpAddr,
    /// What it offers.
    pub ports: Ports,
    /// Whether it serves other users.
    pub allows_unauthenticated: bool,
    /// The cluster whose tables it serves, if they are not the home's.
    pub cluster: Option<String>,
    #[serde(skip)]
    file: PathBuf,
}

/// A server's file, which is there until this is dropped.
pub(crate) struct Listing {
    path: PathBuf,
    _lock: File,
}

impl Running {
    pub(crate) fn of(context: &Context) -> Self {
        Self {
            version: VERSION,
            pid: std::process::id(),
            pid_namespace: pid_namespace(),
            started: context.started,
            host: context.host.clone(),
            address: context.options.address,
            ports: context.options.ports.clone(),
            allows_unauthenticated: context.options.allows_unauthenticated,
            cluster: context.options.cluster.clone(),
            file: PathBuf::new(),
        }
    }

    /// The listed servers that are up on a home, oldest first. Nothing is created.
    pub fn on(home: &Home) -> Result<Vec<Self>> {
        let folder = home.path().join(FOLDER);
        let entries = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(Error::file("list", &folder))?,
        };
        let mut servers = Vec::new();
        for entry in entries {
            let path = entry.map_err(Error::file("list", &folder))?.path();
            if path.extension().is_some_and(|extension| extension == "json") {
                match Self::read(&path) {
                    Err(cause) if cause.kind() == ErrorKind::NotFound => {}
                    server => servers.extend(server.map_err(Error::file("read", &path))?),
                }
            }
        }
        servers.sort_by_key(|server| server.started);
        Ok(servers)
    }

    fn read(path: &Path) -> io::Result<Option<Self>> {
        if !is_locked(path)? {
            // It is only litter, so a home that cannot be written is no reason to fail.
            let _ = fs::remove_file(path);
            return Ok(None);
        }
        match serde_json::from_slice::<Self>(&fs::read(path)?) {
            Ok(server) if server.version == VERSION => Ok(Some(Self { file: path.into(), ..server })),
            _ => Err(io::Error::other("it is that of another version's server; stop that with its own stop-hbase.sh")),
        }
    }

    /// Points HBase's clients at it.
    pub fn configure(&self, conf: &mut Configuration) {
        conf.set("hbase.zookeeper.quorum", &self.host);
        for service in [Service::ZooKeeper, Service::Master] {
            if let Some(port) = self.ports.get(&service) {
                conf.set(service.port_key(), port);
            }
        }
    }

    /// Whether a server that [`on`](Self::on) found is still up.
    pub fn is_up(&self) -> bool {
        is_locked(&self.file).unwrap_or(false)
    }

    /// Sends SIGTERM to a server that [`on`](Self::on) found, if it is still up.
    pub fn ask_to_stop(&self) -> Result<()> {
        let refused = |cause: &dyn ToString| {
            Error::Refused(format!("cannot stop the server with pid {}: {}", self.pid, cause.to_string()))
        };
        match Pid::from_raw(self.pid as i32).filter(|_| self.pid_namespace == pid_namespace()) {
            _ if !self.is_up() => Ok(()),
            Some(pid) => kill_process(pid, Signal::TERM).map_err(|cause| refused(&cause)),
            None => Err(refused(&"it runs in another container; stop it from there")),
        }
    }

    pub(crate) fn list(&self, home: &Home) -> Result<Listing> {
        let folder = home.folder(FOLDER)?;
        let write = || {
            let mut draft = tempfile::Builder::new().prefix(&format!("{}-", self.pid)).tempfile_in(&folder)?;
            draft.as_file().lock()?;
            draft.write_all(&serde_json::to_vec(self)?)?;
            let path = draft.path().with_extension("json");
            Ok(Listing { _lock: draft.persist(&path)?, path })
        };
        write().map_err(Error::file("write in", &folder))
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn is_locked(path: &Path) -> io::Result<bool> {
    match File::open(path)?.try_lock_shared() {
        Ok(()) => Ok(false),
        Err(TryLockError::WouldBlock) => Ok(true),
        Err(TryLockError::Error(cause)) => Err(cause),
    }
}

fn pid_namespace() -> Option<PathBuf> {
    fs::read_link("/proc/self/ns/pid").ok()
}
