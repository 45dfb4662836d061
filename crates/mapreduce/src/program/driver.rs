//! What a program's own code runs jobs through.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use howdah_conf::{Configuration, Home};
use howdah_fs::{MemoryFs, Path, Resolver, Staging, split_list};
use parking_lot::Mutex;

use super::signals::Signals;
use super::{Program, Report};
use crate::execute::{Resources, Runtime, execute};
use crate::{Counters, Error, JobConf, Progress, Result};

/// How often observers hear of progress.
const TICK: Duration = Duration::from_millis(100);

/// How many ticks an interrupted job has to stop by itself. Users' code or a read from a pipe may never return.
const GRACE_TICKS: u32 = 10;

/// Hears how jobs go.
#[allow(unused_variables)]
pub trait Observer: Send {
    /// A job has its output folder to itself, and begins.
    fn started(&mut self, report: &Report) {}

    /// Called about ten times a second.
    fn progress(&mut self, progress: &Progress) {}

    /// A task has written these lines to the log.
    fn task_log(&mut self, lines: &[u8]) {}

    /// A job has ended in any way. If it was refused, `started` may not have been called.
    fn finished(&mut self, report: &Report) {}
}

/// Runs a program's jobs, one after another.
pub struct Driver<'p> {
    program: &'p Program,
    conf: Configuration,
    files: Resolver,
    /// Whether `files` stands whatever a job's configuration says.
    is_in_memory: bool,
    observers: Arc<Mutex<Vec<Box<dyn Observer>>>>,
    pub(super) signals: Signals,
}

impl<'p> Driver<'p> {
    /// A driver that prints nothing and handles no signals, for running jobs within another application.
    /// [`Program::main`] makes the one for a command.
    pub fn new(program: &'p Program, conf: Configuration) -> Result<Self> {
        let files = Resolver::new(&conf).map_err(Error::refused)?;
        Ok(Self { program, conf, files, is_in_memory: false, observers: Arc::default(), signals: Signals::default() })
    }

    /// A driver for tests, to which every path is in `fs`.
    pub fn in_memory(program: &'p Program, conf: Configuration, fs: &MemoryFs) -> Self {
        let files = Resolver::in_memory(fs);
        Self { program, conf, files, is_in_memory: true, observers: Arc::default(), signals: Signals::default() }
    }

    /// Tells `observer` of each job from now on.
    pub fn observe(&mut self, observer: impl Observer + 'static) {
        self.observers.lock().push(Box::new(observer));
    }

    /// Writes whole lines to the log, as a task can.
    pub fn log(&self, lines: &[u8]) {
        self.observers.lock().iter_mut().for_each(|observer| observer.task_log(lines));
    }

    /// The program's configuration, with its generic options.
    pub fn conf(&self) -> &Configuration {
        &self.conf
    }

    /// A run of the job with this name. It starts with the program's configuration, and no paths.
    pub fn job(&self, name: &str) -> JobConf {
        JobConf::new(name, self.files.clone(), self.conf.clone())
    }

    /// Like [`job`](Self::job), with the paths from the usual arguments, `IN... OUT`.
    pub fn job_with_paths(&self, name: &str, args: &[String]) -> Result<JobConf> {
        let usage = format!("usage: {name} [-D KEY=VALUE]... [--json] IN... OUT");
        if let Some(option) = args.iter().find(|arg| arg.starts_with('-') && *arg != "-") {
            return Err(Error::usage(format!("`{option}` is not an option here; generic options come first\n{usage}")));
        }
        let Some((output, inputs @ [_, ..])) = args.split_last() else {
            return Err(Error::usage(format!("an input and an output folder are needed\n{usage}")));
        };
        if output == "-" {
            return Err(Error::usage(format!("the output is a folder, and cannot be standard output\n{usage}")));
        }
        let mut job = self.job(name);
        for pattern in self.patterns(inputs) {
            job.add_input(pattern);
        }
        job.set_output(output);
        Ok(job)
    }

    /// The input patterns that a command's arguments stand for. Hadoop's tools differ in whether a comma makes a list.
    /// Here it does unless a file has that very name.
    pub fn patterns(&self, inputs: &[String]) -> Vec<String> {
        let is_list = |input: &str| input.contains(',') && !self.files.glob(input).is_ok_and(|found| !found.is_empty());
        inputs.iter().flat_map(|input| if is_list(input) { split_list(input) } else { vec![input.clone()] }).collect()
    }

    /// A place for what one job of a chain hands to the next, on the way to the folder `output`. It is an error if
    /// that exists, so the chain is refused before its first job and not after.
    pub fn intermediate(&self, output: &str) -> Result<Intermediate> {
        let begin = || {
            let output = self.files.resolve(output)?;
            drop(Staging::begin(&output)?);
            Staging::begin(&output.parent().unwrap_or(output.clone()).join(&format!("{}.steps", output.name())))
        };
        Ok(Intermediate(begin().map_err(Error::refused)?))
    }

    /// A folder for files that are of no use after the command: in `howdah.scratch.dir`, or else in Howdah's home.
    pub fn scratch(&self) -> Result<Intermediate> {
        let begin = || -> Result<_> {
            let parent = match self.conf.get("howdah.scratch.dir")? {
                Some(folder) => self.files.resolve(&folder)?,
                None if self.is_in_memory => self.files.resolve("/scratch")?,
                None => Path::on_disk(&Home::locate()?.folder("scratch")?)?,
            };
            Ok(Staging::temporary(&parent)?)
        };
        begin().map(Intermediate).map_err(Error::refused)
    }

    /// Runs a job to its end. Its output folder appears whole and synced if it succeeds, and not at all otherwise.
    pub fn run(&self, job: &JobConf) -> Result<Report> {
        self.run_checked(job, |_, _| Ok(()))
    }

    /// Like [`run`](Self::run), but `check` sees the finished files and the counters before they are published. If it
    /// fails, so does the job.
    pub fn run_checked(&self, job: &JobConf, check: impl FnOnce(&Path, &Counters) -> Result<()>) -> Result<Report> {
        let commit = |staging: Staging, counters: &Counters| {
            check(staging.path(), counters)?;
            Ok(staging.commit()?)
        };
        self.run_reporting(job, Report::new(job), || Ok(Staging::begin(&job.output()?)?), commit)
    }

    /// Runs a job whose result is no folder, but what `destination` names to the user. It writes to a
    /// [scratch](Self::scratch) folder, and succeeds if `commit` does, which gets those files, synced, and the counters.
    pub fn run_into(
        &self,
        job: &JobConf,
        destination: &str,
        commit: impl FnOnce(&Path, &Counters) -> Result<()>,
    ) -> Result<Report> {
        let report = Report { output: destination.into(), ..Report::new(job) };
        self.run_reporting(job, report, || Ok(self.scratch()?.0), |staging, counters| commit(staging.path(), counters))
    }

    fn run_reporting(
        &self,
        job: &JobConf,
        mut report: Report,
        begin: impl FnOnce() -> Result<Staging>,
        commit: impl FnOnce(Staging, &Counters) -> Result<()>,
    ) -> Result<Report> {
        let result = self.signals.deferred(|| commit(self.attempt(job, begin, &mut report)?, &report.counters));
        self.finish(&mut report, &result);
        result.map(|()| report)
    }

    /// Runs the tasks, and returns the folder that they wrote to.
    fn attempt(&self, job: &JobConf, begin: impl FnOnce() -> Result<Staging>, report: &mut Report) -> Result<Staging> {
        let prepare = || -> Result<_> {
            let conf = job.for_tasks(self.is_in_memory.then(|| self.files.clone()))?;
            Ok((Resources::of(&conf)?, begin()?, conf))
        };
        let (resources, staging, conf) = prepare().map_err(Error::refused)?;
        (report.threads, report.memory) = (resources.threads, resources.memory);
        self.observers.lock().iter_mut().for_each(|observer| observer.started(report));

        let (folder, interrupt) = (staging.path().clone(), self.signals.received.clone());
        let observers = self.observers.clone();
        let log = move |lines: &[u8]| observers.lock().iter_mut().for_each(|observer| observer.task_log(lines));
        let runtime = Arc::new(Runtime::new(report.id.clone(), conf, folder, resources, interrupt, Box::new(log)));
        let staging = Mutex::new(Some(staging));
        let result = thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let watch = || self.watch(&runtime, ended, &staging, report);
            thread::Builder::new().name("progress".into()).spawn_scoped(scope, watch)?;
            let result = execute(&runtime, || self.program.build(&runtime.conf));
            drop(running);
            result
        });
        (report.counters, report.tasks) = (runtime.counters.lock().clone(), runtime.take_task_times());
        result?;
        staging.into_inner().ok_or_else(Error::interrupted)
    }

    /// Reports progress until the job ends. If it was interrupted and does not end, cleans up and ends the process.
    fn watch(&self, runtime: &Runtime, ended: mpsc::Receiver<()>, staging: &Mutex<Option<Staging>>, report: &Report) {
        let mut ticks_interrupted = 0;
        while ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
            let progress = runtime.progress.now();
            self.observers.lock().iter_mut().for_each(|observer| observer.progress(&progress));
            ticks_interrupted += u32::from(self.signals.is_interrupted());
            if ticks_interrupted == GRACE_TICKS {
                drop(staging.lock().take());
                self.finish(&mut report.clone(), &Err(Error::interrupted()));
                self.signals.die_if_interrupted();
            }
        }
    }

    fn finish(&self, report: &mut Report, result: &Result<()>) {
        report.end(result);
        self.observers.lock().iter_mut().for_each(|observer| observer.finished(report));
    }
}

/// A hidden folder, as for the outputs of a chain's earlier jobs. It is removed when this is dropped, or by the next run
/// if the process is killed.
pub struct Intermediate(Staging);

impl Intermediate {
    /// A place in it, as for one job's output.
    pub fn folder(&self, name: &str) -> Path {
        self.0.path().join(name)
    }
}
