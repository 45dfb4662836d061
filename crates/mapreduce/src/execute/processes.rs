//! The executor that runs each task in a new process of this program, as a cluster would.
//!
//! The driver writes the plan and an [`Order`] for each task into a work folder. The task's process finds the order
//! among its arguments before any of the driver's code runs, builds the job again from its name and configuration,
//! and leaves an [`Outcome`]. A map task leaves its records in one file, of which each reduce task reads its range.

use std::env;
use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{self, Command, ExitCode, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use howdah_conf::Configuration;
use howdah_fs::{Path, Resolver};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::map::{self, Destination};
use super::plan::{Plan, PlannedSplit};
use super::{Phase, Resources, Runtime, TaskKind, TaskTimer, reduce};
use crate::error::guard;
use crate::input::{CustomOrigin, Origin, Split};
use crate::shuffle::{KeyRange, Position, Run};
use crate::{Counters, Error, JobConf, Program, Result};

/// A task's first argument. The second names the file with its order.
const ORDER: &str = "--howdah-task";

/// What is the same for all tasks. Only the version of Howdah that wrote it reads it.
#[derive(Serialize, Deserialize)]
struct Description {
    version: String,
    id: String,
    name: String,
    conf: Configuration,
    output: String,
    maps: usize,
    reducers: u32,
    boundaries: Vec<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
enum Order {
    /// `place` is the split's in the input. A generated one has neither `file` nor `custom`.
    Map {
        place: usize,
        source: usize,
        task: u32,
        file: Option<String>,
        custom: Option<CustomOrigin>,
        start: u64,
        len: u64,
    },
    Reduce {
        partition: u32,
    },
}

type Outcome = Result<Counters>;

pub fn run(runtime: &Runtime, plan: &Plan) -> Result<()> {
    let folder = runtime.new_work_folder("tasks")?;
    let unreachable =
        || Error::refused("tasks in other processes cannot reach this file system; unset howdah.executor");
    // The configuration may hold secrets.
    fs::set_permissions(folder.local().ok_or_else(unreachable)?, Permissions::from_mode(0o700))?;
    let mut conf = (*runtime.conf).clone();
    conf.set("howdah.threads", 1);
    conf.set("howdah.memory", runtime.resources.memory / runtime.threads as u64);
    let description = Description {
        version: env!("CARGO_PKG_VERSION").into(),
        id: runtime.id.clone(),
        name: runtime.conf.name().into(),
        conf,
        output: runtime.output.uri(),
        maps: plan.splits.len(),
        reducers: plan.reducers,
        boundaries: plan.boundaries.clone(),
    };
    write(&folder.join("job"), &description)?;

    map::begin_phase(runtime, &plan.splits);
    for_each_task(runtime, plan.splits.len() as u32, |place| {
        let PlannedSplit { source, task, split } = plan.splits[place as usize].clone();
        let (file, start, len) = (split.origin.path().map(Path::uri), split.start, split.len);
        let custom = if let Origin::Custom(custom) = &split.origin { Some((**custom).clone()) } else { None };
        let order = Order::Map { place: place as usize, source, task, file, custom, start, len };
        run_task(runtime, &folder, (TaskKind::Map, task), &order, split.to_string())?;
        runtime.progress.advance(len);
        Ok(())
    })?;
    runtime.progress.begin(Phase::Reduce, None);
    for_each_task(runtime, plan.reducers, |partition| {
        run_task(
            runtime,
            &folder,
            (TaskKind::Reduce, partition),
            &Order::Reduce { partition },
            format!("part {partition}"),
        )
    })
}

fn for_each_task(runtime: &Runtime, tasks: u32, run: impl Fn(u32) -> Result<()> + Sync) -> Result<()> {
    let next = AtomicU32::new(0);
    runtime.on_all_threads(|_| {
        std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&n| n < tasks).try_for_each(&run)
    })
}

fn run_task(
    runtime: &Runtime,
    folder: &Path,
    (kind, number): (TaskKind, u32),
    order: &Order,
    subject: String,
) -> Result<()> {
    runtime.check()?;
    let (timer, path) = (TaskTimer::start(kind, number), folder.join(&format!("{kind:?}-{number}")));
    write(&path, order)?;
    let mut child = Command::new(env::current_exe()?).args([ORDER, &path.uri()]).stdin(Stdio::piped()).spawn()?;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if runtime.check().is_err() {
            child.kill()?;
        }
        thread::sleep(Duration::from_millis(1));
    };
    runtime.check()?;
    if !status.success() {
        return Err(Error::new(format!("the process of the task for {subject} ended with {status}")));
    }
    let counters = read::<Outcome>(&outcome_path(&path))??;
    runtime.counters.lock().merge(&counters);
    timer.stop(runtime, || subject);
    Ok(())
}

/// If this process was started to run a task, runs it.
pub fn serve_task(program: &Program) -> Option<ExitCode> {
    let order = env::args_os().nth(1).filter(|first| first == ORDER).and(env::args_os().nth(2))?.into_string().ok()?;
    // The driver holds the other end of standard input, so the task ends when the driver does, in whatever way.
    thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        process::exit(1);
    });
    let serve = || {
        let order = Resolver::new(&Configuration::default())?.resolve(&order)?;
        write(&outcome_path(&order), &guard(|| perform(program, &order)))
    };
    Some(serve().map_or_else(|error: Error| crate::program::complain(&error), |()| ExitCode::SUCCESS))
}

fn perform(program: &Program, order: &Path) -> Outcome {
    let folder = order.parent().ok_or_else(|| Error::new(format!("{ORDER} is not a task's file")))?;
    let Description { version, id, name, conf, output, maps, reducers, boundaries } = read(&folder.join("job"))?;
    if version != env!("CARGO_PKG_VERSION") {
        return Err(Error::new(format!("the job was started by Howdah {version}, and the program has changed since")));
    }
    let conf = JobConf::new(&name, Resolver::new(&conf)?, conf);
    let (output, resources) = (conf.files().resolve(&output)?, Resources::of(&conf)?);
    let runtime = Arc::new(Runtime::new(
        id,
        conf,
        output,
        resources,
        Arc::default(),
        Box::new(|lines| _ = io::stderr().write_all(lines)),
    ));
    let job = program.build(&runtime.conf)?;
    let layout = job.layout(&runtime.conf, reducers)?;
    let shuffle = Plan { splits: Vec::new(), reducers, boundaries }.shuffle(&runtime, &job);
    let records_of = |place: usize| folder.join(&format!("records-{place}"));

    match (read(order)?, shuffle) {
        (Order::Map { place, source, task, file, custom, start, len }, shuffle) => {
            let file = file.map(|uri| runtime.conf.files().resolve(&uri)).transpose()?;
            let other = custom.map_or(Origin::Generated, |custom| Origin::Custom(custom.into()));
            let split = Split { origin: file.map_or(other, Origin::File), start, len, is_divisible: false };
            let destination =
                shuffle.as_ref().map_or(Destination::Parts(&layout), |(store, _)| Destination::Shuffle(store));
            map::run(&runtime, &job, &[PlannedSplit { source, task, split }], destination)?;
            if let Some((store, _)) = &shuffle {
                let all = KeyRange::partitions(0..reducers, store.partitions());
                store.seal(&all)?.save(&all, &records_of(place))?;
            }
        }
        (Order::Reduce { partition }, Some((store, reduction))) => {
            for split in 0..maps {
                store.add(Run::load(records_of(split), Position { split, piece: 0 })?);
            }
            reduce::run(&runtime, &job, reduction, &store, &layout, partition..partition + 1)?;
        }
        (Order::Reduce { .. }, None) => return Err(Error::new("the job has no reducer when it is built again")),
    }
    runtime.sync()?;
    Ok(runtime.counters.lock().clone())
}

fn outcome_path(order: &Path) -> Path {
    order.parent().unwrap_or_else(|| order.clone()).join(&format!("{}.outcome", order.name()))
}

fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    Ok(path.create()?.write_all(&serde_json::to_vec(value)?)?)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&path.read()?).map_err(|cause| Error::new(cause).at(path))
}
