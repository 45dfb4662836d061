//! A simulated disk: what programs see now, and what would be left after a power loss.
//!
//! A file has a synced prefix. A folder has two lists of names, the current and the durable one. The difference is a
//! journal of changes, each of which reaches the disk whole or not at all:
//!
//! ```text
//! create /a/x       [a.x = 7]
//! rename /a/x /b/y  [a.x = none, b.y = 7]    needs the first, since both touch a.x
//! delete /a/z       [a.z = none]             needs neither
//! ```
//!
//! Syncing a folder makes durable the changes that touch it and those that they need. No other order is promised,
//! which is stricter than common file systems are, and is all that a portable program may assume.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, ErrorKind};
use std::mem;
use std::time::SystemTime;

use fastrand::Rng;

use crate::path::split;

/// An index into the table of nodes.
pub(super) type Id = usize;
/// A folder and a name in it.
type Slot = (Id, String);
/// What some slots come to hold, all at once.
type Change = Vec<(Slot, Option<Id>)>;

const ROOT: Id = 0;
const MAX_NAME_BYTES: usize = 255;

/// A file or a folder.
pub(super) struct Node {
    pub(super) is_dir: bool,
    pub(super) modified: SystemTime,
    pub(super) data: Vec<u8>,
    pub(super) names: BTreeMap<String, Id>,
    synced_len: usize,
    durable_names: BTreeMap<String, Id>,
    has_name: bool,
    /// Whether it ever had a name, so that a power loss could bring it back.
    had_name: bool,
    /// Its names besides the first.
    links: usize,
    handles: usize,
}

pub(super) struct Disk {
    pub(super) nodes: Vec<Node>,
    pub(super) capacity: u64,
    /// The bytes in files that have a name or are open.
    pub(super) used: u64,
    journal: Vec<Change>,
}

impl Disk {
    pub(super) fn new() -> Self {
        let mut disk = Self { nodes: Vec::new(), capacity: u64::MAX, used: 0, journal: Vec::new() };
        disk.allocate(true, true);
        disk
    }

    pub(super) fn allocate(&mut self, is_dir: bool, has_name: bool) -> Id {
        self.nodes.push(Node {
            is_dir,
            modified: SystemTime::now(),
            data: Vec::new(),
            names: BTreeMap::new(),
            synced_len: 0,
            durable_names: BTreeMap::new(),
            has_name,
            had_name: has_name,
            links: 0,
            handles: 0,
        });
        self.nodes.len() - 1
    }

    pub(super) fn find(&self, path: &str) -> io::Result<Id> {
        path.split('/').filter(|name| !name.is_empty()).try_fold(ROOT, |id, name| match &self.nodes[id] {
            node if !node.is_dir => Err(ErrorKind::NotADirectory.into()),
            _ if name.len() > MAX_NAME_BYTES => Err(ErrorKind::InvalidFilename.into()),
            node => node.names.get(name).copied().ok_or(ErrorKind::NotFound.into()),
        })
    }

    pub(super) fn find_dir(&self, path: &str) -> io::Result<Id> {
        let id = self.find(path)?;
        if self.nodes[id].is_dir { Ok(id) } else { Err(ErrorKind::NotADirectory.into()) }
    }

    /// The slot that `path` names, and what is in it.
    fn slot(&self, path: &str) -> io::Result<(Slot, Option<Id>)> {
        let (parent, name) = split(path);
        let slot = (self.find_dir(parent)?, name.to_owned());
        match self.find(path) {
            Err(e) if e.kind() == ErrorKind::NotFound => Ok((slot, None)),
            found => Ok((slot, Some(found?))),
        }
    }

    pub(super) fn create(&mut self, path: &str, is_dir: bool) -> io::Result<Id> {
        let (slot, None) = self.slot(path)? else { return Err(ErrorKind::AlreadyExists.into()) };
        let id = self.allocate(is_dir, true);
        self.record(vec![(slot, Some(id))]);
        Ok(id)
    }

    pub(super) fn rename(&mut self, from: &str, to: &str, may_replace: bool) -> io::Result<()> {
        let (source, Some(id)) = self.slot(from)? else { return Err(ErrorKind::NotFound.into()) };
        let (target, old) = self.slot(to)?;
        if id == ROOT || to.strip_prefix(from).is_some_and(|rest| rest.starts_with('/')) {
            return Err(io::Error::new(ErrorKind::InvalidInput, "a folder cannot move into itself"));
        }
        match old.map(|old| (old, self.nodes[id].is_dir, self.nodes[old].is_dir)) {
            None => {}
            Some(_) if !may_replace => return Err(ErrorKind::AlreadyExists.into()),
            Some((old, ..)) if old == id => return Ok(()),
            Some((_, false, true)) => return Err(ErrorKind::IsADirectory.into()),
            Some((_, true, false)) => return Err(ErrorKind::NotADirectory.into()),
            Some((old, ..)) => self.unlink(old)?,
        }
        self.record(vec![(source, None), (target, Some(id))]);
        Ok(())
    }

    pub(super) fn link(&mut self, from: &str, to: &str) -> io::Result<()> {
        let id = self.find(from)?;
        let (slot, None) = self.slot(to)? else { return Err(ErrorKind::AlreadyExists.into()) };
        if self.nodes[id].is_dir {
            return Err(ErrorKind::PermissionDenied.into());
        }
        self.nodes[id].links += 1;
        self.record(vec![(slot, Some(id))]);
        Ok(())
    }

    pub(super) fn delete(&mut self, path: &str) -> io::Result<()> {
        let (slot, Some(id)) = self.slot(path)? else { return Err(ErrorKind::NotFound.into()) };
        self.unlink(id)?;
        self.record(vec![(slot, None)]);
        Ok(())
    }

    fn unlink(&mut self, id: Id) -> io::Result<()> {
        if id == ROOT || !self.nodes[id].names.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        let node = &mut self.nodes[id];
        (node.has_name, node.links) = (node.links > 0, node.links.saturating_sub(1));
        self.free_if_unused(id);
        Ok(())
    }

    pub(super) fn open(&mut self, id: Id) {
        self.nodes[id].handles += 1;
    }

    pub(super) fn close(&mut self, id: Id) {
        self.nodes[id].handles -= 1;
        self.free_if_unused(id);
    }

    pub(super) fn close_all(&mut self) {
        for id in 0..self.nodes.len() {
            if mem::take(&mut self.nodes[id].handles) > 0 {
                self.free_if_unused(id);
            }
        }
    }

    fn free_if_unused(&mut self, id: Id) {
        let node = &mut self.nodes[id];
        if !node.has_name && node.handles == 0 {
            self.used -= node.data.len() as u64;
            if !node.had_name {
                node.data = Vec::new();
            }
        }
    }

    /// Writes as much of `buf` as there is room for.
    pub(super) fn write(&mut self, id: Id, buf: &[u8], offset: u64) -> io::Result<usize> {
        let node = &mut self.nodes[id];
        let limit = (node.data.len() as u64).saturating_add(self.capacity.saturating_sub(self.used));
        let len = limit.saturating_sub(offset).min(buf.len() as u64) as usize;
        if len == 0 {
            return if buf.is_empty() { Ok(0) } else { Err(ErrorKind::StorageFull.into()) };
        }
        let range = offset as usize..offset as usize + len;
        let growth = range.end.saturating_sub(node.data.len());
        node.data.try_reserve(growth)?;
        node.data.resize(node.data.len() + growth, 0);
        node.data[range].copy_from_slice(&buf[..len]);
        node.modified = SystemTime::now();
        self.used += growth as u64;
        Ok(len)
    }

    pub(super) fn truncate(&mut self, id: Id, len: usize) {
        let data = &mut self.nodes[id].data;
        self.used -= data.len().saturating_sub(len) as u64;
        data.truncate(len);
        self.sync_file(id);
    }

    pub(super) fn sync_file(&mut self, id: Id) {
        self.nodes[id].synced_len = self.nodes[id].data.len();
    }

    pub(super) fn sync_dir(&mut self, id: Id) {
        self.persist(|change| change.iter().any(|((folder, _), _)| *folder == id));
    }

    /// Keeps what is durable, and with `luck` a random part of the rest.
    pub(super) fn lose_power(&mut self, mut luck: Option<Rng>) {
        if let Some(rng) = &mut luck {
            let share = rng.f32();
            self.persist(|_| rng.f32() < share);
        }
        self.journal.clear();
        for node in &mut self.nodes {
            (node.has_name, node.links, node.handles) = (false, 0, 0);
        }
        self.used = 0;
        let mut reachable = vec![ROOT];
        while let Some(id) = reachable.pop() {
            let node = &mut self.nodes[id];
            if mem::replace(&mut node.has_name, true) {
                node.links += 1;
                continue;
            }
            node.names = node.durable_names.clone();
            match &mut luck {
                Some(rng) => tear(&mut node.data, node.synced_len, rng),
                None => node.data.truncate(node.synced_len),
            }
            node.synced_len = node.data.len();
            self.used += node.data.len() as u64;
            reachable.extend(node.names.values());
        }
        for node in self.nodes.iter_mut().filter(|node| !node.has_name) {
            node.data = Vec::new();
        }
    }

    fn record(&mut self, change: Change) {
        for ((folder, name), id) in &change {
            assign(&mut self.nodes[*folder].names, name, *id);
            self.nodes[*folder].modified = SystemTime::now();
        }
        self.journal.push(change);
    }

    /// Makes durable the `chosen` changes, and the earlier ones that they need.
    fn persist(&mut self, mut chosen: impl FnMut(&Change) -> bool) {
        let mut needed = HashSet::new();
        let (durable, pending): (Vec<_>, Vec<_>) = self.journal.drain(..).rev().partition(|change| {
            let keep = chosen(change) || change.iter().any(|(slot, _)| needed.contains(slot));
            if keep {
                needed.extend(change.iter().map(|(slot, _)| slot.clone()));
            }
            keep
        });
        self.journal.extend(pending.into_iter().rev());
        for ((folder, name), id) in durable.iter().rev().flatten() {
            assign(&mut self.nodes[*folder].durable_names, name, *id);
        }
    }
}

fn assign(names: &mut BTreeMap<String, Id>, name: &str, id: Option<Id>) {
    match id {
        Some(id) => names.insert(name.to_owned(), id),
        None => names.remove(name),
    };
}

/// Damages the unsynced tail of a file: it may be cut short, and a stretch of it may read as zeros.
fn tear(data: &mut Vec<u8>, synced_len: usize, rng: &mut Rng) {
    if rng.bool() {
        data.truncate(rng.usize(synced_len..=data.len()));
    }
    if rng.bool() {
        let start = rng.usize(synced_len..=data.len());
        let end = rng.usize(start..=data.len());
        data[start..end].fill(0);
    }
}
