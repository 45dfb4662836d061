//! The connection that stands for a job.
//!
//! ```text
//! ->  job, id, name, inputs, output, reducers, whether it has a combiner, key class, comparator class,
//!     and the job's settings for Howdah in pairs
//! <-  ok, threads, whether the job has Howdah's shuffle
//! ->  start, kind, number              for each task
//! ->  stop, kind, number, subject
//! ->  end, state, why it did not succeed, and each counter's group, name and total
//! <-  ok, once that is recorded
//! ```

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use howdah_fs::split_list;
use howdah_mapreduce::external::{Description, ExternalJob, KeyOrder};
use howdah_mapreduce::{Counters, Error, ErrorKind, Result, TaskKind};

use super::session::{Session, Shuffles};
use super::wire::{Message, Wire, malformed};

pub fn run(session: &Session, mut request: Message, wire: &mut Wire) -> Result<()> {
    let (id, name, inputs) = (request.text()?, request.text()?, request.text()?);
    let (output, reducers, combines) = (request.text()?, request.value::<u32>()?, request.value::<bool>()?);
    let order = KeyOrder::find(&request.text()?, &request.text()?).filter(|_| reducers > 0);
    let mut conf = session.conf.clone();
    while !request.is_empty() {
        conf.set_literal(&request.text()?, request.text()?);
    }

    let inputs = if inputs.is_empty() { Vec::new() } else { split_list(&inputs) };
    let combines = combines && order.is_some();
    let description = Description { id: id.clone(), name, inputs, output, combines };
    let job = ExternalJob::begin(description, conf, &session.scratch)?;
    if let Some(order) = order {
        let (shared, new_for_task) = (job.shuffle(order, reducers), Box::new(job.task_shuffle(order, reducers)));
        session.shuffles.lock().insert(id.clone(), Arc::new(Shuffles { shared, new_for_task }));
    }
    let began = wire.reply(Ok(vec![job.threads().to_string(), order.is_some().to_string()]));
    let ending = began.and_then(|()| follow(&job, wire));
    // Freeing its memory takes a while, for which the runner need not wait.
    let _shuffles = session.shuffles.lock().remove(&id);
    end(job, ending?)?;
    wire.reply(Ok(Vec::new()))
}

/// Times the tasks, and returns the job's last message.
fn follow(job: &ExternalJob, wire: &mut Wire) -> Result<Message> {
    let mut running = HashMap::new();
    loop {
        let mut message = wire.message()?;
        let event = message.text()?;
        if event == "end" {
            return Ok(message);
        }
        let (is_map, number) = (message.text()? == "MAP", message.value()?);
        if event == "start" {
            let kind = if is_map { TaskKind::Map } else { TaskKind::Reduce };
            running.insert((is_map, number), job.start_task(kind, number));
        } else {
            job.end_task(running.remove(&(is_map, number)).ok_or_else(malformed)?, &message.text()?);
        }
    }
}

fn end(job: ExternalJob, mut message: Message) -> Result<()> {
    let (state, why) = (message.text()?, Error::new(message.text()?));
    let mut groups: BTreeMap<String, BTreeMap<String, i64>> = BTreeMap::new();
    while !message.is_empty() {
        groups.entry(message.text()?).or_default().insert(message.text()?, message.value()?);
    }
    let result = match state.as_str() {
        "SUCCEEDED" => Ok(()),
        "KILLED" => Err(why.with_kind(ErrorKind::Interrupted)),
        _ => Err(why),
    };
    job.end(&result, Counters::from(groups));
    Ok(())
}
