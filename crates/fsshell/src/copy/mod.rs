//! Copies that appear whole or not at all, through `kill -9`, a full disk or a power loss.
//!
//! | What is copied | How it appears |
//! |---|---|
//! | a folder, to a new name | built in a hidden folder beside that name, synced, and renamed in one step |
//! | a file | written in a hidden folder, synced with the rest of its [batch](batch), and renamed |
//! | a folder, into one that exists | each entry in one of those two ways |
//!
//! A source counts as stored only when its copy and the copy's name are durable. A move deletes nothing else.

mod batch;
mod destination;
mod preserve;

use std::io::{ErrorKind, Read, Write};

use howdah_fs::{Kind, Path, Staging, Status, Writer};

use self::batch::{Batch, Draft, MAX_OPEN};
pub(crate) use self::destination::{Destination, refuse_nesting};
pub(crate) use self::preserve::Preserve;
use crate::Shell;
use crate::fault::{Fault, Outcome};
use crate::item::{Item, real_path};

/// Large enough to make system calls cheap, and small enough to stay in cache between the read and the write.
const BUFFER_BYTES: usize = 256 << 10;

/// Moves bytes through one reused buffer.
pub(crate) struct Pump(Vec<u8>);

impl Pump {
    pub(crate) fn new() -> Self {
        Self(vec![0; BUFFER_BYTES])
    }

    /// Hands all of `source` to `sink`, and returns the number of bytes.
    pub(crate) fn run(&mut self, source: &mut dyn Read, mut sink: impl FnMut(&[u8]) -> Outcome) -> Outcome<u64> {
        let mut total = 0;
        loop {
            match source.read(&mut self.0) {
                Ok(0) => return Ok(total),
                Ok(len) => {
                    sink(&self.0[..len])?;
                    total += len as u64;
                }
                Err(e) if e.kind() == ErrorKind::Interrupted => {}
                Err(e) => return Err(e.into()),
            }
        }
    }

    pub(crate) fn copy(&mut self, source: &mut dyn Read, file: &mut dyn Write) -> Outcome {
        self.run(source, |bytes| Ok(file.write_all(bytes)?)).map(drop)
    }
}

pub(crate) struct Copier {
    may_overwrite: bool,
    preserve: Preserve,
    pump: Pump,
    batch: Option<Batch>,
    /// The sources whose copies are durable, each folder after what it holds. Those reached through a link are not here.
    stored: Vec<Status>,
}

/// A new folder while it is filled.
struct Tree<'a> {
    target: &'a Item,
    unsynced: Vec<Box<dyn Writer>>,
    /// Each folder that was copied, after those that it holds, and its copy's path within the tree.
    folders: Vec<(Status, String)>,
    sources: Vec<Status>,
}

impl Tree<'_> {
    fn sync(&mut self) -> Outcome {
        let results = howdah_fs::in_parallel(&mut self.unsynced, |file| file.sync());
        self.unsynced.clear();
        Ok(results.into_iter().collect::<Result<(), _>>()?)
    }
}

impl Copier {
    pub(crate) fn new(may_overwrite: bool, preserve: Preserve) -> Self {
        Self { may_overwrite, preserve, pump: Pump::new(), batch: None, stored: Vec::new() }
    }

    /// Copies a file or folder. The copy may not appear until [`finish`](Self::finish).
    pub(crate) fn copy(&mut self, shell: &mut Shell, source: &Item, target: &Item) -> Outcome {
        let status = source.status()?;
        if !source.is_dir() {
            let fill =
                |pump: &mut Pump, _: &mut Shell, file: &mut dyn Write| pump.copy(&mut source.path.open_stream()?, file);
            return self.store(shell, target, Some(status), fill);
        }
        self.leave_folder(shell)?;
        match target.path.try_status()?.map(|status| status.kind) {
            None => self.copy_tree(source, target),
            Some(Kind::Dir) => {
                let (children, stored) = (shell.children(source)?, std::mem::take(&mut self.stored));
                shell.each_of(&children, |shell, child| {
                    check_entry(child, target)?;
                    self.copy(shell, child, &target.child(child.path.name())?)
                })?;
                self.leave_folder(shell)?;
                // A merge may be partial, so none of it counts as stored.
                self.stored = stored;
                self.preserve.apply(status, &target.path)
            }
            Some(_) => Err(Fault::not_dir(target)),
        }
    }

    /// Makes the file `target` out of what `fill` writes, creating its folder if need be.
    pub(crate) fn store(
        &mut self,
        shell: &mut Shell,
        target: &Item,
        source: Option<&Status>,
        fill: impl FnOnce(&mut Pump, &mut Shell, &mut dyn Write) -> Outcome,
    ) -> Outcome {
        let mut target = target.clone();
        match target.kind() {
            None => {}
            Some(kind) if kind == Kind::Dir || !self.may_overwrite => return Err(Fault::exists(target)),
            // A device, a pipe or a redirected /dev/stdout is written to. Replacing it would break it for everyone.
            Some(kind)
                if kind == Kind::Stream || target.path.uri().starts_with("file:/dev/") && target.path.is_link() =>
            {
                return fill(&mut self.pump, shell, &mut target.path.append()?);
            }
            Some(_) if target.path.is_link() => {
                let real = real_path(&target.path).and_then(|real| real.into_os_string().into_string().ok());
                let real = real.ok_or_else(|| Fault::at(&target, "Is a link that cannot be followed"))?;
                target.path = shell.files.local().resolve(&real)?;
            }
            Some(_) => {}
        }

        let folder = target.path.join("..");
        let mut batch = match self.batch.take_if(|batch| batch.folder == folder) {
            Some(batch) => batch,
            None => self.leave_folder(shell).and_then(|()| Batch::begin(folder))?,
        };
        let path = batch.next_path();
        let write = || -> Outcome<_> {
            let mut file = path.create()?;
            fill(&mut self.pump, shell, &mut file)?;
            source.map_or(Ok(()), |source| self.preserve.apply(source, &path)).map(|()| file)
        };
        let written = write().inspect_err(|_| drop(path.delete()));
        let batch = self.batch.insert(batch);
        batch.drafts.push(Draft { file: written?, path, target, source: source.cloned() });
        if batch.drafts.len() == MAX_OPEN {
            self.stored.extend(batch.publish(shell, self.may_overwrite)?);
        }
        Ok(())
    }

    /// Makes every copy durable, and returns the sources that are safe to delete, in an order that allows it.
    pub(crate) fn finish(mut self, shell: &mut Shell) -> Outcome<Vec<Status>> {
        self.leave_folder(shell).map(|()| self.stored)
    }

    fn leave_folder(&mut self, shell: &mut Shell) -> Outcome {
        if let Some(mut batch) = self.batch.take() {
            self.stored.extend(batch.publish(shell, self.may_overwrite)?);
        }
        Ok(())
    }

    fn copy_tree(&mut self, source: &Item, target: &Item) -> Outcome {
        let staging = Staging::begin(&target.path)?;
        let mut tree = Tree { target, unsynced: Vec::new(), folders: Vec::new(), sources: Vec::new() };
        self.fill(&mut tree, source, staging.path(), "", !source.path.is_link())?;
        tree.sync()?;
        staging.commit()?;
        // Only now, since a folder's own mode may forbid what the commit does.
        tree.folders.iter().try_for_each(|(source, name)| self.preserve.apply(source, &target.path.join(name)))?;
        self.stored.extend(tree.sources.into_iter().chain(source.found.clone()));
        Ok(())
    }

    /// Copies what `source` holds into the folder `name` under `top`. `is_own` is false beyond a link.
    fn fill(&mut self, tree: &mut Tree, source: &Item, top: &Path, name: &str, is_own: bool) -> Outcome {
        for child in source.children()? {
            let child = child?;
            check_entry(&child, tree.target)?;
            let name = format!("{name}/{}", child.path.name());
            let (status, copy) = (child.status()?, top.join(&name));
            if child.is_dir() {
                copy.mkdir()?;
                self.fill(tree, &child, top, &name, is_own && !child.is_link)?;
            } else {
                let mut file = copy.create()?;
                self.pump.copy(&mut child.path.open_stream()?, &mut file)?;
                self.preserve.apply(status, &copy)?;
                tree.unsynced.push(file);
                if tree.unsynced.len() == MAX_OPEN {
                    tree.sync()?;
                }
            }
            tree.sources.extend(is_own.then(|| status.clone()));
        }
        tree.folders.push((source.status()?.clone(), name.to_owned()));
        Ok(())
    }
}

/// Refuses an entry of a folder whose copy to `target` would never end.
fn check_entry(entry: &Item, target: &Item) -> Outcome {
    match entry.kind() {
        Some(Kind::Stream) => Err(Fault::at(entry, "Is a pipe, socket or device")),
        Some(Kind::Dir) if entry.is_link => refuse_nesting(entry, target),
        _ => Ok(()),
    }
}
