//! The call `Multi`: gets and mutations, for any regions.
//!
//! As in HBase, its gets do not see its writes, and each action may fail alone unless its region's are atomic.

use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

use howdah_client::protocol::{
    Action, ActionResult, Bytes, CellReader, CellWriter, ConditionMessage, Exception, MultiRequest, MultiResponse,
    RegionAction, RegionActionResult, RowResult, class, decode,
};
use howdah_store::{Batch, Error, Row};

use super::regions::Region;
use super::session::Pace;
use super::write::{self, Call, Step, Write, is_plain};
use super::{Result, Rpc, get, no_coprocessors, refusal};

/// Once its gets have found this many bytes, the client is told to ask for the rest again.
const ANSWER_SIZE: usize = 16 << 20;

/// How many gets are made between two looks at the clock.
const GETS_PER_CHECK: usize = 32;

/// A call that has been planned.
pub struct Multi {
    request: MultiRequest,
    /// One for each of the request's regions.
    shares: Vec<Result<Share>>,
}

enum Share {
    Atomic(Box<Step>),
    /// Runs of the actions, in order, each with its positions among them.
    Separate(Vec<(Range<usize>, Result<Part>)>),
}

enum Part {
    Got(Row),
    /// An increment or an append.
    Change(Step),
    /// Puts and deletes as one edit, which is far cheaper than one for each. With their cells.
    Plain(Step, Bytes),
}

struct Planner<'a, 'p> {
    rpc: &'a Rpc,
    nonce_group: u64,
    pace: &'a mut Pace<'p>,
    row: &'a mut Row,
    gets: usize,
    found: usize,
}

pub fn plan(rpc: &Rpc, message: Bytes, block: Bytes, pace: &mut Pace, row: &mut Row) -> Result<Write> {
    let size = write::OVERHEAD + message.len() + block.len();
    let request: MultiRequest = decode(message)?;
    let mut planner = Planner { rpc, nonce_group: request.nonce_group, pace, row, gets: 0, found: 0 };
    let (mut rest, mut shares) = (CellReader(&block), Vec::new());
    for share in &request.regions {
        let cells = block.slice_ref(take_cells(&mut rest, &share.actions)?.0);
        shares.push(planner.share(share, request.condition.as_deref(), cells));
    }
    Ok(Write { size: size + planner.found, call: Call::Multi(Multi { request, shares }) })
}

fn take_cells<'a>(block: &mut CellReader<'a>, actions: &[Action]) -> Result<CellReader<'a>, Error> {
    let counts = actions.iter().flat_map(|action| &action.mutation).map(|mutation| mutation.cell_count);
    block.take(counts.fold(0, u32::saturating_add))
}

impl Planner<'_, '_> {
    fn share(&mut self, share: &RegionAction, condition: Option<&ConditionMessage>, block: Bytes) -> Result<Share> {
        let (region, condition) = (self.rpc.region(&share.region)?, share.condition.as_deref().or(condition));
        if share.is_atomic || condition.is_some() {
            if share.actions.iter().any(|action| action.mutation.is_none()) {
                return Err(refusal("actions that are atomic, or have a condition, must all be mutations"));
            }
            let mutations = share.actions.iter().flat_map(|action| &action.mutation);
            let step = Step::atomic(self.rpc, &region, mutations, CellReader(&block), condition, self.nonce_group);
            return step.map(|step| Share::Atomic(step.into()));
        }
        let is_plain = |action: &Action| action.mutation.as_ref().is_some_and(is_plain);
        let (mut rest, mut parts, mut start) = (CellReader(&block), Vec::new(), 0);
        for run in share.actions.chunk_by(|a, b| is_plain(a) && is_plain(b)) {
            let cells = if run.len() == share.actions.len() { rest } else { take_cells(&mut rest, run)? };
            let part = match &run[0] {
                first if is_plain(first) => {
                    plain(&region, run, cells).map(|step| Part::Plain(step, block.slice_ref(cells.0)))
                }
                only => self.part(&region, only, cells),
            };
            parts.push((start..start + run.len(), part));
            start += run.len();
        }
        Ok(Share::Separate(parts))
    }

    fn part(&mut self, region: &Arc<Region>, action: &Action, cells: CellReader) -> Result<Part> {
        match action {
            Action { mutation: Some(mutation), .. } => {
                Step::atomic(self.rpc, region, once(mutation), cells, None, self.nonce_group).map(Part::Change)
            }
            Action { get: Some(_), .. } if self.found > ANSWER_SIZE => {
                Err(Exception::passing(class::MULTI_RESULT_TOO_LARGE, "the answer is full; ask for the rest again"))
            }
            Action { get: Some(get), .. } => {
                self.gets += 1;
                if self.gets.is_multiple_of(GETS_PER_CHECK) {
                    self.pace.check();
                }
                get::read(self.rpc, region, get, self.row)?;
                self.found += self.row.size() + self.row.len() * self.row.key().len();
                Ok(Part::Got(self.row.clone()))
            }
            Action { coprocessor: Some(call), .. } => Err(no_coprocessors(&call.service, &call.method)),
            _ => Err(refusal("an action must be a get or a mutation")),
        }
    }
}

/// The step for some puts and deletes. If one of them is malformed, it has failed already.
fn plain(region: &Arc<Region>, actions: &[Action], mut cells: CellReader) -> Result<Step> {
    region.check_stored()?;
    let mut batch = Batch::with_capacity(cells.0.len());
    let added =
        actions.iter().flat_map(|action| &action.mutation).try_for_each(|one| one.add_to(&mut cells, &mut batch));
    let mut step = Step::new(region, batch.into());
    if let Err(error) = added {
        (step.edit, step.outcome) = (None, Err(error));
    }
    Ok(step)
}

impl Multi {
    pub fn steps(&mut self) -> impl Iterator<Item = &mut Step> {
        self.shares.iter_mut().flatten().flat_map(|share| {
            let (atomic, parts) = match share {
                Share::Atomic(step) => (Some(&mut **step), &mut [][..]),
                Share::Separate(parts) => (None, &mut parts[..]),
            };
            atomic.into_iter().chain(parts.iter_mut().filter_map(|(_, part)| match part {
                Ok(Part::Change(step) | Part::Plain(step, _)) => Some(step),
                _ => None,
            }))
        })
    }

    /// Its steps must have their outcomes.
    pub fn respond(self, rpc: &Rpc, cells: &mut CellWriter) -> MultiResponse {
        let mut respond = |(RegionAction { actions, .. }, share): (&RegionAction, Result<Share>)| {
            let mut results = Vec::with_capacity(actions.len());
            let mut processed = None;
            match share? {
                Share::Atomic(step) => {
                    let (was_applied, result) = step.result(cells)?;
                    // Here an index is the action's position. Old clients look at `processed` only if there is no result.
                    let mut result = Some(result).filter(|result| *result != RowResult::default());
                    let indexes = 0..actions.len() as u32;
                    results.extend(indexes.map(|index| ActionResult { index, result: result.take(), exception: None }));
                    processed = Some(was_applied);
                }
                Share::Separate(parts) => {
                    parts
                        .into_iter()
                        .for_each(|(run, part)| add_results(rpc, &actions[run], part, cells, &mut results));
                }
            }
            Ok(RegionActionResult { results, exception: None, processed })
        };
        let failed = |exception: Exception| RegionActionResult {
            exception: Some(Box::new((&exception).into())),
            ..Default::default()
        };
        let regions: Vec<_> =
            self.request.regions.iter().zip(self.shares).map(|share| respond(share).unwrap_or_else(failed)).collect();
        // Clients before 2.4 look here.
        MultiResponse { processed: regions.iter().find_map(|region| region.processed), regions }
    }
}

fn add_results(rpc: &Rpc, run: &[Action], part: Result<Part>, cells: &mut CellWriter, results: &mut Vec<ActionResult>) {
    let outcome = match part {
        Ok(Part::Got(row)) => Ok(get::result(run[0].get.as_ref().is_some_and(|get| get.existence_only), &row, cells)),
        // One of them was at fault, and none was written. So each is tried alone.
        Ok(Part::Plain(Step { region, outcome: Err(Error::NoFamily(..) | Error::Invalid(_)), .. }, block))
            if run.len() > 1 =>
        {
            let mut rest = CellReader(&block);
            let mut steps: Vec<_> = run.chunks(1).map(|one| plain(&region, one, take_cells(&mut rest, one)?)).collect();
            write::apply(rpc, steps.iter_mut().flatten());
            let outcomes = steps.into_iter().map(|step| Ok(step?.result(cells)?.1));
            return results.extend(run.iter().zip(outcomes).map(|(action, outcome)| numbered(action.index, outcome)));
        }
        Ok(Part::Change(step) | Part::Plain(step, _)) => step.result(cells).map(|(_, result)| result),
        Err(exception) => Err(exception),
    };
    results.extend(run.iter().map(|action| numbered(action.index, outcome.clone())));
}

fn numbered(index: u32, outcome: Result<RowResult>) -> ActionResult {
    match outcome {
        Ok(result) => ActionResult { index, result: Some(result), exception: None },
        Err(exception) => ActionResult { index, result: None, exception: Some(Box::new((&exception).into())) },
    }
}
