//! The calls that write, each in three stages.
//!
//! 1. The thread that reads a call *plans* it: it turns the mutations into [steps](Step), each one edit of the store.
//! 2. All writes in the connection's [backlog](Backlog) are *committed* together, with one sync for each table. The store
//!    joins that with the syncs of other connections.
//! 3. Each is *answered* from the outcomes of its steps.
//!
//! Every write is synced, whatever durability the client asks for.

mod backlog;
mod step;

use std::collections::BTreeMap;
use std::iter::once;

use howdah_client::protocol::{Bytes, CellReader, MutateRequest, MutateResponse, decode};
use howdah_store::Error;

pub use self::backlog::{Backlog, Queued};
pub use self::step::{Step, is_plain};
use super::multi::Multi;
use super::reply::Replies;
use super::{Result, Rpc};

/// What a queued call costs besides its bytes.
pub const OVERHEAD: usize = 1 << 10;

/// A call that has been planned.
pub struct Write {
    pub call: Call,
    /// About how much memory it holds.
    pub size: usize,
}

pub enum Call {
    Mutate(Step),
    Multi(Multi),
}

impl Write {
    pub fn has_edits(&mut self) -> bool {
        self.steps().any(|step| step.edit.is_some())
    }

    fn steps(&mut self) -> impl Iterator<Item = &mut Step> {
        let (one, many) = match &mut self.call {
            Call::Mutate(step) => (Some(step), None),
            Call::Multi(multi) => (None, Some(multi.steps())),
        };
        one.into_iter().chain(many.into_iter().flatten())
    }
}

/// Plans the call `Mutate`.
pub fn plan(rpc: &Rpc, message: Bytes, cells: Bytes) -> Result<Write> {
    let size = OVERHEAD + message.len() + cells.len();
    let MutateRequest { region, mutation, condition, nonce_group } = decode(message)?;
    let region = rpc.region(&region)?;
    let step = Step::atomic(rpc, &region, once(&mutation), CellReader(&cells), condition.as_deref(), nonce_group)?;
    Ok(Write { call: Call::Mutate(step), size })
}

pub fn commit<'a>(rpc: &Rpc, writes: impl Iterator<Item = &'a mut Write>) {
    apply(rpc, writes.flat_map(Write::steps));
}

/// Gives each step its outcome.
pub fn apply<'a>(rpc: &Rpc, steps: impl Iterator<Item = &'a mut Step>) {
    let mut tables = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for step in steps {
        if let Some(edit) = step.edit.take() {
            let (edits, steps) = match tables.get_mut(&step.region.table) {
                Some(known) => known,
                None => tables.entry(step.region.table.clone()).or_default(),
            };
            edits.push(edit);
            steps.push(step);
        }
    }
    for (name, (edits, steps)) in tables {
        let mut edits = Some(edits);
        // If the table has been made again, this opens the new one, and the client tries again.
        let outcomes = rpc.context.tables.with(&name, |table| match edits.take().map(|edits| table.apply(edits)) {
            Some(outcomes) if !matches!(outcomes[..], [Err(Error::NoTable(_)), ..]) => Ok(outcomes),
            _ => Err(Error::NoTable(name.clone())),
        });
        let outcomes = outcomes.unwrap_or_else(|error| vec![Err(error); steps.len()]);
        steps.into_iter().zip(outcomes).for_each(|(step, outcome)| step.settle(outcome));
    }
}

/// Answers a call that has been committed, or could not be planned. Returns whether it succeeded.
pub fn answer(rpc: &Rpc, call_id: u32, write: Result<Write>, replies: &mut Replies) -> bool {
    match write.map(|write| write.call) {
        Ok(Call::Mutate(step)) => {
            let result = step.result(&mut replies.cells);
            let response =
                |(was_applied, result)| MutateResponse { result: Some(result), processed: Some(was_applied) };
            replies.answer(call_id, result.map(response))
        }
        Ok(Call::Multi(multi)) => {
            let response = multi.respond(rpc, &mut replies.cells);
            replies.answer(call_id, Ok(response))
        }
        Err(exception) => replies.answer(call_id, Err::<(), _>(exception)),
    }
}
