//! One attempt at a write.
//!
//! The rows are grouped by region and server. Servers are written to side by side, each in calls of a bounded size.

use std::ops::Range;
use std::sync::Arc;

use howdah_store::Cell;

use super::regions::{Place, Region, Regions};
use super::retry::{Attempt, Effect, Failure};
use crate::protocol::{
    Action, CellWriter, ConditionMessage, Exception, MultiRequest, MultiResponse, MutateRequest, MutateResponse,
    Mutation, NameBytes, RegionAction, RegionActionResult,
};

/// A call ends with the row that reaches either. HBase warns of calls with more rows.
const CALL_SIZE: usize = 4 << 20;
const CALL_ROWS: usize = 5000;

/// The cells of one row.
pub type RowCells<'a> = &'a [Cell<'a>];

/// The rows that an attempt left unwritten, and the gravest of its failures.
#[derive(Default)]
pub struct Left<'a> {
    pub rows: Vec<RowCells<'a>>,
    pub failure: Option<Failure>,
    pub has_unknown: bool,
}

impl<'a> Left<'a> {
    fn add(&mut self, rows: impl IntoIterator<Item = RowCells<'a>>, failure: Failure) {
        let gravity = |failure: &Failure| match failure {
            Failure::NotRun(_) | Failure::Unheard(_) => 0,
            Failure::Unknown(_) => 1,
            Failure::Final(_) => 2,
        };
        self.rows.extend(rows);
        self.has_unknown |= matches!(failure, Failure::Unknown(_));
        self.failure = self.failure.take().into_iter().chain([failure]).max_by_key(gravity);
    }
}

impl Regions {
    /// One attempt at writing these rows, which are in order.
    pub(super) fn send_rows<'r>(&self, rows: &[RowCells<'r>], effect: Effect) -> Left<'r> {
        let mut left = Left::default();
        if let [cells] = *rows {
            let place = Place::At(cells[0].key.row);
            if let Err(failure) = self.attempt(place, |region| self.send_row(region, cells, None, effect)) {
                left.add([cells], failure);
            }
            return left;
        }
        let (mut shares, mut rest) = (Vec::new(), rows);
        while let Some(first) = rest.first() {
            match self.locate(Place::At(first[0].key.row)) {
                Ok(region) => {
                    let inside;
                    (inside, rest) =
                        rest.split_at(rest.partition_point(|cells| region.info.contains(cells[0].key.row)));
                    shares.push((region, inside));
                }
                Err(failure) => left.add(std::mem::take(&mut rest).iter().copied(), failure),
            }
        }
        shares.sort_by_key(|(region, _)| Arc::as_ptr(&region.server));
        let mut servers = shares.chunk_by(|a, b| Arc::ptr_eq(&a.0.server, &b.0.server));
        std::thread::scope(|scope| {
            let own = servers.next();
            let others: Vec<_> = servers.map(|shares| scope.spawn(move || self.send_all(shares, effect))).collect();
            let own = own.map(|shares| self.send_all(shares, effect));
            let others =
                others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            for Left { rows, failure, has_unknown } in own.into_iter().chain(others) {
                left.has_unknown |= has_unknown;
                if let Some(failure) = failure {
                    left.add(rows, failure);
                }
            }
        });
        left
    }

    /// Writes one row. With a condition, the server tells whether it held.
    pub(super) fn send_row(
        &self,
        region: &Region,
        cells: RowCells,
        condition: Option<&ConditionMessage>,
        effect: Effect,
    ) -> Attempt<Option<bool>> {
        let (mut block, mut mutations) = (CellWriter::default(), Vec::new());
        Mutation::of_row(cells, &mut block, |mutation| mutations.push(mutation));
        let (cluster, name, condition) = (&self.cluster, region.name.clone(), condition.cloned().map(Box::new));
        if let [mutation] = &mut mutations[..] {
            let request = MutateRequest { region: name, mutation: std::mem::take(mutation), condition, nonce_group: 0 };
            let call = self.call("Mutate", effect);
            return Ok(cluster.call::<MutateResponse>(&region.server, call, &request, block.finish()?)?.0.processed);
        }
        // Every release of HBase 2 takes the condition here. Only the later ones take it beside the actions.
        let request = MultiRequest { regions: vec![atomic(region, mutations)], condition, nonce_group: 0 };
        let call = self.call("Multi", effect);
        let (response, _): (MultiResponse, _) = cluster.call(&region.server, call, &request, block.finish()?)?;
        let result = response.regions.first().ok_or_else(|| region.server.garbled("it has no result"))?;
        first_exception(result).map_or(Ok(response.processed), |exception| Err(self.thrown(region, exception)))
    }

    /// Writes the rows of one server. After a call that fails as a whole, it makes no more.
    fn send_all<'r>(&self, shares: &[(Arc<Region>, &[RowCells<'r>])], effect: Effect) -> Left<'r> {
        let rows: Vec<_> =
            shares.iter().flat_map(|(region, rows)| rows.iter().map(move |row| (&**region, *row))).collect();
        let (mut left, mut block, mut rest) = (Left::default(), CellWriter::default(), &rows[..]);
        while let Some((first, _)) = rest.first() {
            let (request, parts) = gather(rest, effect, &mut block);
            let call = self.call("Multi", effect);
            let cells = block.finish().map_err(Failure::from);
            match cells.and_then(|cells| self.cluster.call::<MultiResponse>(&first.server, call, &request, cells)) {
                Ok((response, _)) => {
                    for (index, (action, part)) in request.regions.iter().zip(&parts).enumerate() {
                        self.note(action, response.regions.get(index), &rest[part.clone()], &mut left);
                    }
                    rest = &rest[parts.last().map_or(rest.len(), |part| part.end)..];
                }
                Err(failure) => {
                    let failure = self.failed(first, failure);
                    shares.iter().for_each(|(region, _)| self.forget(region));
                    left.add(std::mem::take(&mut rest).iter().map(|(_, cells)| *cells), failure);
                }
            }
        }
        left
    }

    /// Adds the rows of one region's action that were not written.
    fn note<'r>(
        &self,
        action: &RegionAction,
        result: Option<&RegionActionResult>,
        rows: &[(&Region, RowCells<'r>)],
        left: &mut Left<'r>,
    ) {
        let (region, all) = (rows[0].0, rows.iter().map(|(_, cells)| *cells));
        let Some(result) = result else { return left.add(all, region.server.garbled("it lacks a region's result")) };
        let mut is_written = vec![action.is_atomic && first_exception(result).is_none(); rows.len()];
        let mut failures = Vec::new();
        for one in &result.results {
            match (&one.exception, is_written.get_mut(one.index as usize)) {
                (None, Some(is_written)) if !action.is_atomic => *is_written = true,
                (Some(exception), _) if !failures.iter().any(|seen: &&NameBytes| seen.name == exception.name) => {
                    failures.push(&**exception);
                }
                _ => {}
            }
        }
        if is_written.contains(&false) {
            let mut unwritten = all.zip(is_written).filter(|(_, is_written)| !is_written).map(|(cells, _)| cells);
            failures.extend(result.exception.as_deref());
            for exception in &failures {
                left.add(unwritten.by_ref(), self.failed(region, self.thrown(region, exception)));
            }
            if failures.is_empty() {
                left.add(unwritten, region.server.garbled("it lacks a row's result"));
            }
        }
    }

    fn thrown(&self, region: &Region, exception: &NameBytes) -> Failure {
        Failure::thrown(&Exception::from(exception), &region.server.address, self.call("Multi", Effect::Repeatable))
    }
}

/// The call for the first of these rows, and which of them are in each of its regions' actions.
fn gather(rows: &[(&Region, RowCells)], effect: Effect, block: &mut CellWriter) -> (MultiRequest, Vec<Range<usize>>) {
    let (mut request, mut parts, mut mutations) = (MultiRequest::default(), Vec::<Range<usize>>::new(), Vec::new());
    block.clear();
    for (index, &(region, cells)) in rows.iter().enumerate().take(CALL_ROWS) {
        Mutation::of_row(cells, block, |mutation| mutations.push(mutation));
        // A region that turns away many rows with one exception may have written some of them.
        let is_atomic = mutations.len() > 1 || effect == Effect::Once;
        match (request.regions.last_mut(), parts.last_mut()) {
            (Some(last), Some(part)) if !is_atomic && !last.is_atomic && std::ptr::eq(rows[part.start].0, region) => {
                last.actions.push(Action { index: part.len() as u32, mutation: mutations.pop(), ..Action::default() });
                part.end += 1;
            }
            _ => {
                request.regions.push(RegionAction { is_atomic, ..atomic(region, mutations.drain(..)) });
                parts.push(index..index + 1);
            }
        }
        if block.size() >= CALL_SIZE {
            break;
        }
    }
    (request, parts)
}

fn atomic(region: &Region, mutations: impl IntoIterator<Item = Mutation>) -> RegionAction {
    let action = |(index, mutation)| Action { index, mutation: Some(mutation), ..Action::default() };
    let actions = (0..).zip(mutations).map(action).collect();
    RegionAction { region: region.name.clone(), is_atomic: true, actions, condition: None }
}

fn first_exception(result: &RegionActionResult) -> Option<&NameBytes> {
    result.exception.as_deref().or_else(|| result.results.iter().find_map(|one| one.exception.as_deref()))
}
