//! One task's program, seen as records in and records out.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, mem};

use howdah_mapreduce::fs::{Kind as FileKind, Path};
use howdah_mapreduce::{Context, Error, JobConf, Result, Task, Text};
use tempfile::TempDir;

use crate::carrier::{Carrier, Packer};
use crate::child::{Child, Exit, Listener, Stop};
use crate::environment::{Environment, attempt_id};
use crate::failure::{Failure, Fed, Trouble};
use crate::launch::{self, Launch};
use crate::protocol::{Feeder, Splitter};
use crate::settings::Role;
use crate::stderr::Stderr;
use crate::workspace::Folders;

/// Records are sent this much at a time. As in Hadoop, a program need not read its input if that is all there is.
const CHUNK: usize = 128 << 10;

/// How many of the last chunks are kept, to reproduce a failure with.
const KEPT_CHUNKS: usize = 8;

/// What all the tasks of a role run.
pub struct Program {
    role: Role,
    command: String,
    splitter: Splitter,
    /// How its records go on.
    carrier: Arc<Carrier>,
    environment: Environment,
    folders: Folders,
    timeout: Option<Duration>,
    minds_exit: bool,
    record_limit: usize,
}

impl Program {
    pub fn new(conf: &JobConf, role: Role, command: String, carrier: Arc<Carrier>) -> Result<Arc<Self>> {
        if launch::words(&command).is_empty() {
            return Err(Error::usage(format!("-{role} is empty; give it a command")));
        }
        let timeout = Duration::from_millis(conf.get_int("mapreduce.task.timeout", 600_000)?);
        Ok(Arc::new(Self {
            role,
            command,
            splitter: Splitter::new(conf, role)?,
            carrier,
            environment: Environment::of_job(conf)?,
            folders: Folders::of(conf)?,
            timeout: Some(timeout).filter(|timeout| !timeout.is_zero()),
            minds_exit: conf.get_bool("stream.non.zero.exit.is.failure", true)?,
            record_limit: conf.record_limit()?,
        }))
    }
}

pub struct Pipe {
    /// First, so that it has ended before its folder is removed.
    child: Option<Child>,
    program: Arc<Program>,
    launch: Launch,
    folder: TempDir,
    /// Where the program may leave files for the job's output.
    side_folder: Path,
    feeder: Feeder,
    packer: Packer,
    stderr: Stderr,
    chunk: Vec<u8>,
    sent: VecDeque<Vec<u8>>,
    chunks_sent: usize,
    records: u64,
    /// The offset of the first record, if the records are the lines of the task's file as they stand.
    pub first_offset: Option<u64>,
}

impl Pipe {
    pub fn start(program: &Arc<Program>, feeder: Feeder, task: &mut Task) -> Result<Self> {
        let (attempt, words) = (attempt_id(task), launch::words(&program.command));
        let folder = program
            .folders
            .for_task(&attempt, &words)
            .map_err(|cause| Error::new(cause).at("cannot make a task's folder"))?;
        let side_folder = task.new_work_folder(&attempt)?;
        let environment = program.environment.for_task(task, &side_folder);
        let mut pipe = Self {
            child: None,
            program: program.clone(),
            launch: Launch::new(&words, folder.path(), &program.folders.start, environment),
            folder,
            side_folder,
            feeder,
            packer: Packer::new(&program.carrier),
            stderr: Stderr::new(task.conf())?,
            chunk: Vec::new(),
            sent: VecDeque::new(),
            chunks_sent: 0,
            records: 0,
            first_offset: None,
        };
        pipe.child =
            Some(pipe.launch.spawn(program.timeout).map_err(|cause| pipe.fail(Trouble::CannotStart(cause), task))?);
        Ok(pipe)
    }

    #[inline(always)]
    pub fn write(&mut self, key: &[u8], value: &[u8], out: &mut Context<Text, Text>) -> Result<()> {
        self.feeder.write(key, value, &mut self.chunk)?;
        self.records += 1;
        if self.chunk.len() > CHUNK { self.send(out) } else { Ok(()) }
    }

    #[inline(never)]
    fn send(&mut self, out: &mut Context<Text, Text>) -> Result<()> {
        let mut next =
            if self.sent.len() == KEPT_CHUNKS { self.sent.pop_front().unwrap_or_default() } else { Vec::new() };
        next.clear();
        self.sent.push_back(mem::replace(&mut self.chunk, next));
        self.chunks_sent += 1;
        if self.talk(out, |child, chunk, ear| child.feed(chunk, ear))? {
            return Ok(());
        }
        // Its own failure says more than that it stopped reading.
        self.wait(out)?;
        let is_small = self.chunks_sent == 1 && self.sent[0].len() <= CHUNK;
        if is_small { Ok(()) } else { Err(self.fail(Trouble::StoppedReading, out.task())) }
    }

    /// Sends the rest, takes all that the program writes, and publishes the files that it left.
    pub fn finish(mut self, out: &mut Context<Text, Text>) -> Result<()> {
        self.send(out)?;
        self.wait(out)?;
        self.child = None;
        publish(&self.side_folder, out.task().output_folder())?;
        Ok(self.side_folder.delete_all()?)
    }

    fn wait(&mut self, out: &mut Context<Text, Text>) -> Result<()> {
        match self.talk(out, |child, _, ear| child.finish(ear))? {
            exit if exit != Exit::Code(0) && self.program.minds_exit => {
                Err(self.fail(Trouble::Exited(exit), out.task()))
            }
            _ => Ok(()),
        }
    }

    /// Calls `act` with the program, the last chunk, and what takes the program's output.
    fn talk<T>(
        &mut self,
        out: &mut Context<Text, Text>,
        act: impl FnOnce(&mut Child, &[u8], &mut Ear) -> Result<T, Stop>,
    ) -> Result<T> {
        let Self { child: Some(child), program, packer, stderr, .. } = self else {
            return Err(Error::new("the program has ended"));
        };
        // The usual reducer ends by printing its last key, which is `None` if it had none. Hadoop drops that too.
        let drops_output = program.role != Role::Mapper && self.records == 0;
        let mut ear = Ear { program, packer, stderr, out, drops_output, bad_output: None };
        let result = act(child, self.sent.back().map_or(&[], |chunk| chunk), &mut ear);
        let trouble = match (result, ear.bad_output) {
            (Ok(result), _) => return Ok(result),
            (Err(Stop::Error(error)), None) => return Err(Error::in_task(&error).with_kind(error.kind())),
            (_, Some(error)) => Trouble::BadOutput(error),
            (Err(Stop::Silent), _) => {
                Trouble::Silent { timeout: program.timeout.unwrap_or_default(), has_exited: child.exit()?.is_some() }
            }
        };
        Err(self.fail(trouble, out.task()))
    }

    #[cold]
    fn fail(&mut self, trouble: Trouble, task: &Task) -> Error {
        self.child = None;
        self.folder.disable_cleanup(true);
        let is_all = self.chunks_sent <= KEPT_CHUNKS;
        let file = task
            .split()
            .filter(|split| split.origin.codec().is_none())
            .and_then(|split| split.origin.file().ok()?.local());
        let fed = match (file, self.first_offset) {
            (Some(file), Some(offset)) if !is_all => Fed::Lines { file, offset, count: self.records },
            _ => Fed::Bytes { chunks: self.sent.iter().map(Vec::as_slice).collect(), is_all },
        };
        let Program { role, ref command, .. } = *self.program;
        Failure { role, command, launch: &self.launch, trouble, stderr: self.stderr.tail(), fed }.report(task)
    }
}

/// Takes a program's output to the job.
struct Ear<'a, 'c> {
    program: &'a Program,
    packer: &'a mut Packer,
    stderr: &'a mut Stderr,
    out: &'a mut Context<'c, Text, Text>,
    drops_output: bool,
    /// Set when an error is the program's fault, and not the disk's.
    bad_output: Option<Error>,
}

impl Listener for Ear<'_, '_> {
    fn output(&mut self, bytes: &[u8], is_all: bool) -> Result<usize> {
        if self.drops_output {
            return Ok(bytes.len());
        }
        let Self { program, packer, out, .. } = self;
        let mut has_write_failed = false;
        let each = |key: &[u8], value: &[u8]| packer.write(key, value, out).inspect_err(|_| has_write_failed = true);
        let used = program.splitter.split(bytes, is_all, each).and_then(|used| match program.record_limit {
            limit if bytes.len() - used <= limit => Ok(used),
            limit => Err(Error::new(format!("a record is over the limit of {limit} bytes; raise howdah.record.limit"))
                .showing("the record", &bytes[used..])),
        });
        self.bad_output = used.as_ref().err().filter(|_| !has_write_failed).cloned();
        used
    }

    fn errors(&mut self, bytes: &[u8], is_all: bool) -> Result<usize> {
        self.stderr.read(bytes, is_all, self.out.task())
    }

    fn check(&mut self) -> Result<()> {
        self.out.task().check()
    }
}

/// Moves the files that a program left into the job's output, synced.
fn publish(from: &Path, to: &Path) -> Result<()> {
    for entry in from.list()? {
        let target = to.join(entry.path.name());
        let local = entry.path.local();
        if entry.kind == FileKind::Dir && !local.as_ref().is_some_and(|local| local.is_symlink()) {
            target.mkdirs()?;
            publish(&entry.path, &target)?;
            continue;
        }
        if let Some(local) = local.filter(|_| entry.kind == FileKind::File) {
            fs::File::open(&local)
                .and_then(|file| file.sync_all())
                .map_err(|cause| Error::new(cause).at(local.display()))?;
        }
        entry.path.rename(&target).map_err(|cause| match cause.kind() {
            std::io::ErrorKind::AlreadyExists => Error::in_task(format!(
                "two tasks wrote the output file {}; put $mapreduce_task_id into its name",
                target.name()
            )),
            _ => cause.into(),
        })?;
    }
    Ok(())
}
