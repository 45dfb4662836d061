//! Scans.

use std::ops::Bound;

use howdah_store::filter::Filter;
use howdah_store::{Row, Scan, Scanner, Selection};

use super::call::{Call, selection};
use super::fault::{Fault, Result};
use super::results::{Shape, check_size, write_row};
use super::wire::{Kind, Struct, Writer};

/// The bytes of a row that are read at a time, if it is to be returned in batches.
const PART_SIZE: usize = 8 << 10;

/// A scan under way.
pub struct Cursor {
    state: State,
    shape: Shape,
    /// The most cells of a result. A row that has more comes in several.
    batch: Option<usize>,
    /// The row, or the part of one, that was read last.
    row: Row,
    /// How many of its cells have been returned.
    taken: usize,
}

enum State {
    Open(Box<dyn Scanner>),
    Ended,
    Failed,
}

impl Cursor {
    /// Writes the next `TRowResult`. Returns false at the end.
    fn write_next(&mut self, out: &mut Writer, spare: &mut Row) -> Result<bool> {
        let result = match self.batch {
            None => self.advance().map(|()| &self.row)?,
            Some(batch) => self.gather(batch, spare).map(|()| &*spare)?,
        };
        if !result.is_empty() {
            write_row(out, result, self.shape);
        }
        Ok(!result.is_empty())
    }

    /// Replaces `into` with the next cells of one row.
    fn gather(&mut self, mut wanted: usize, into: &mut Row) -> Result {
        into.clear();
        loop {
            for cell in self.row.cells().skip(self.taken).take(wanted) {
                into.push(&cell);
                (self.taken, wanted) = (self.taken + 1, wanted - 1);
            }
            if wanted == 0 || !(into.is_empty() || self.row.is_cut()) {
                return Ok(());
            }
            self.advance()?;
            if self.row.is_empty() || !(into.is_empty() || into.key() == self.row.key()) {
                return Ok(());
            }
        }
    }

    /// Reads on. At the end the row is empty.
    fn advance(&mut self) -> Result {
        self.taken = 0;
        let has_row = match &mut self.state {
            State::Open(scanner) => scanner.next(&mut self.row)?,
            State::Ended => false,
            State::Failed => return Err(Fault::refusal("this scanner has failed; open another")),
        };
        if !has_row {
            (self.state, self.row) = (State::Ended, Row::new());
        }
        Ok(())
    }

    /// Lets go of the table. The id stays, since clients close a scanner whatever it did.
    pub fn fail(&mut self) {
        (self.state, self.row) = (State::Failed, Row::new());
    }
}

/// As in HBase, a scan that stops where it starts is of that one row.
fn between(start: &[u8], stop: &[u8], selection: Selection) -> Scan {
    let stop = if start == stop { Bound::Included(stop.into()) } else { Bound::Excluded(stop.into()) };
    Scan { start: Bound::Included(start.into()), stop, selection, ..Scan::default() }
}

fn begin(call: &mut Call, scan: &Scan, shape: Shape, batch: Option<usize>) -> Result {
    let state = State::Open(call.context.tables.with(&call.table()?, |table| table.scan(scan))?);
    let id = call.owner.add(Cursor { state, shape, batch, row: Row::new(), taken: 0 });
    call.returns(Kind::I32).i32(id);
    Ok(())
}

pub fn open(call: &mut Call, stop: Option<usize>, columns: usize, timestamp: Option<usize>) -> Result {
    let selection = selection(call.arguments.items(columns), call.number(timestamp))?;
    let scan = between(call.arguments.bytes(2), stop.map_or(&[], |id| call.arguments.bytes(id)), selection);
    begin(call, &scan, Shape::Map, None)
}

pub fn open_with_prefix(call: &mut Call) -> Result {
    let scan =
        Scan { selection: selection(call.arguments.items(3), None)?, ..Scan::with_prefix(call.arguments.bytes(2)) };
    begin(call, &scan, Shape::Map, None)
}

pub fn open_with_scan(call: &mut Call) -> Result {
    let asked: Struct = call.arguments.get(2).ok_or_else(|| Fault::illegal("scannerOpenWithScan needs a TScan"))?;
    let filter = asked.get(6).map(Filter::parse).transpose().map_err(Fault::illegal)?;
    let batch = asked.get::<i32>(7).and_then(|batch| usize::try_from(batch).ok()).filter(|&batch| batch > 0);
    if batch.is_some() && filter.as_ref().is_some_and(Filter::needs_whole_rows) {
        return Err(Fault::refusal(
            "Cannot set batch on a scan using a filter that returns true for filter.hasFilterRow",
        ));
    }
    let scan = Scan {
        is_reversed: asked.flag(9).unwrap_or(false),
        part_size: batch.map(|_| PART_SIZE),
        fills_cache: asked.flag(10).unwrap_or(true),
        ..between(asked.bytes(1), asked.bytes(2), Selection { filter, ..selection(asked.items(4), asked.get(3))? })
    };
    let shape = if asked.flag(8) == Some(true) { Shape::List } else { Shape::Map };
    begin(call, &scan, shape, batch)
}

pub fn next(call: &mut Call, count: Option<usize>) -> Result {
    let wanted =
        usize::try_from(call.number::<i32>(count).unwrap_or(1)).map_err(|_| Fault::illegal("nbRows is negative"))?;
    let Call { context, arguments, reply, owner, row } = call;
    owner.with(arguments.get(1).unwrap_or(0), |cursor| {
        reply.field(0, Kind::List).counted_list(Kind::Struct, |out| {
            let mut count = 0;
            while count < wanted && check_size(out, context).and_then(|()| cursor.write_next(out, row))? {
                count += 1;
            }
            Ok(count)
        })
    })
}

pub fn close(call: &mut Call) -> Result {
    call.owner.remove(call.arguments.get(1).unwrap_or(0))
}
