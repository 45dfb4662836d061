//! Puts, deletes, increments and appends. Each is on disk before its reply, whatever its `writeToWAL` says.

use howdah_store::filter::Comparison;
use howdah_store::{Batch, Change, Condition, Deletion, Edit, Error, RowChanges, TableName};

use super::call::{Call, bounded, checked_row, checked_time, split_column, table_name};
use super::fault::{Fault, Result};
use super::results::write_cells;
use super::wire::{Kind, Map, Struct};

/// What a delete is of.
pub enum Target {
    Row,
    Column,
}

/// Gathers the `Mutation`s of one call.
struct Mutations<'a> {
    timestamp: Option<i64>,
    /// From the attribute `_ttl`.
    ttl: Option<i64>,
    /// What the cells may take, since each repeats its row.
    limit: usize,
    puts: Batch,
    deletes: Batch,
    call: &'a Call<'a>,
}

impl<'a> Mutations<'a> {
    fn new(call: &'a Call, timestamp: Option<usize>, attributes: usize) -> Result<Self> {
        let ttl = call.arguments.get::<Map>(attributes).into_iter().flatten().find(|(name, _)| name == b"_ttl");
        let ttl = ttl.map(|(_, ttl)| ttl.try_into().map(i64::from_be_bytes)).transpose();
        Ok(Self {
            timestamp: checked_time(call.number(timestamp))?,
            ttl: ttl.map_err(|_| Fault::illegal("the attribute _ttl must have 8 bytes"))?,
            limit: 2 * call.context.options.limits.request_size,
            puts: Batch::new(),
            deletes: Batch::new(),
            call,
        })
    }

    #[inline]
    fn add(&mut self, row: &[u8], mutation: &Struct) -> Result {
        if mutation.flag(1) == Some(true) {
            self.deletes.delete(row, deletion(mutation.bytes(2)), self.timestamp);
        } else {
            self.put(row, mutation)?;
        }
        match self.limit {
            limit if self.puts.size() + self.deletes.size() <= limit => Ok(()),
            limit => Err(Fault::refusal(format!("the cells of one call may take {limit} bytes; send fewer"))),
        }
    }

    #[inline]
    fn put(&mut self, row: &[u8], mutation: &Struct) -> Result {
        let ((family, qualifier), value) = (whole_column(mutation.bytes(2))?, mutation.bytes(3));
        match self.ttl {
            None => self.puts.put(row, family, qualifier, self.timestamp, value),
            Some(ttl) => self.puts.put_expiring(row, family, qualifier, self.timestamp, value, ttl),
        };
        Ok(())
    }

    /// Writes one batch and then the other, in one step.
    fn write(&self, mut first: Batch, second: &Batch) -> Result {
        second.cells()?.for_each(|cell| _ = first.add(cell));
        if first.is_empty() {
            return Ok(first.cells().map(drop)?);
        }
        Ok(self.call.context.tables.with(&self.call.table()?, |table| table.write(&first))?)
    }
}

fn deletion(column: &[u8]) -> Deletion<'_> {
    match split_column(column) {
        (family, Some(qualifier)) => Deletion::Column(family, qualifier),
        (family, None) => Deletion::Family(family),
    }
}

#[inline]
fn whole_column(column: &[u8]) -> Result<(&[u8], &[u8])> {
    match split_column(column) {
        (family, Some(qualifier)) => Ok((family, qualifier)),
        (family, None) => {
            let family = family.escape_ascii();
            Err(Fault::illegal(format!(
                "`{family}` is a family; name a column as `{family}:qualifier`, or `{family}:`"
            )))
        }
    }
}

/// As in HBase, the deletes come first.
pub fn mutate_row(call: &mut Call, timestamp: Option<usize>, attributes: usize) -> Result {
    let (row, mut mutations) = (checked_row(call.arguments.bytes(2))?, Mutations::new(call, timestamp, attributes)?);
    call.arguments.items(3).try_for_each(|mutation| mutations.add(row, &mutation))?;
    let (deletes, puts) = (std::mem::take(&mut mutations.deletes), std::mem::take(&mut mutations.puts));
    if deletes.is_empty() { mutations.write(puts, &deletes) } else { mutations.write(deletes, &puts) }
}

/// As in HBase, the deletes come last, and so hide the puts of their own call.
pub fn mutate_rows(call: &mut Call, timestamp: Option<usize>, attributes: usize) -> Result {
    let mut mutations = Mutations::new(call, timestamp, attributes)?;
    for of_row in call.arguments.items::<Struct>(2) {
        let row = checked_row(of_row.bytes(1))?;
        of_row.items(2).try_for_each(|mutation| mutations.add(row, &mutation))?;
    }
    let puts = std::mem::take(&mut mutations.puts);
    mutations.write(puts, &mutations.deletes)
}

pub fn delete(call: &mut Call, target: Target, timestamp: Option<usize>) -> Result {
    let what = match target {
        Target::Row => Deletion::Row,
        Target::Column => deletion(call.arguments.bytes(3)),
    };
    let mut batch = Batch::new();
    batch.delete(checked_row(call.arguments.bytes(2))?, what, checked_time(call.number(timestamp))?);
    Ok(call.context.tables.with(&call.table()?, |table| table.write(&batch))?)
}

pub fn check_and_put(call: &mut Call) -> Result {
    let (row, (family, qualifier)) = (checked_row(call.arguments.bytes(2))?, whole_column(call.arguments.bytes(3))?);
    let mut mutations = Mutations::new(call, None, 7)?;
    let put = call.arguments.get::<Struct>(6).filter(|mutation| mutation.flag(1) != Some(true));
    mutations.put(row, &put.ok_or_else(|| Fault::illegal("checkAndPut needs a put, and takes no delete"))?)?;
    let (row, family, qualifier) = (row.into(), family.into(), qualifier.into());
    let condition = match call.arguments.bytes(5) {
        [] => Condition::Absent { row, family, qualifier },
        value => Condition::Value { row, family, qualifier, comparison: Comparison::Equal, value: value.into() },
    };
    let held = call.context.tables.with(&call.table()?, |table| table.check_and_write(&condition, &mutations.puts))?;
    call.reply.flag(0, held);
    Ok(())
}

pub fn atomic_increment(call: &mut Call) -> Result {
    let (row, (family, qualifier)) = (checked_row(call.arguments.bytes(2))?, split_column(call.arguments.bytes(3)));
    let (family, qualifier) = (family.into(), qualifier.unwrap_or_default().into());
    let changes = [Change::Increment { family, qualifier, amount: call.arguments.get(4).unwrap_or(0) }];
    let changed = call.context.tables.with(&call.table()?, |table| table.change(row, &changes))?;
    let value = changed.cells().next().and_then(|cell| cell.value.try_into().ok());
    let value = value.ok_or_else(|| Error::Io("the increment was made, but its value was not returned".into()))?;
    call.returns(Kind::I64).i64(i64::from_be_bytes(value));
    Ok(())
}

/// Applies `TIncrement`s. Neighbours on one table share a sync, and one that fails does not stop those.
pub fn increment<'a>(call: &Call, increments: impl Iterator<Item = Struct<'a>>) -> Result {
    let read = |increment: Struct| -> Result<(TableName, Edit)> {
        let (row, (family, qualifier)) = (checked_row(increment.bytes(2))?, whole_column(increment.bytes(3))?);
        let amount = increment.get(4).unwrap_or(0);
        let change = Change::Increment { family: family.into(), qualifier: qualifier.into(), amount };
        Ok((table_name(increment.bytes(1))?, RowChanges::new(row, vec![change]).into()))
    };
    for of_table in bounded(increments.map(read))?.chunk_by(|a, b| a.0 == b.0) {
        call.context.tables.with(&of_table[0].0, |table| {
            let outcomes = table.apply(of_table.iter().map(|(_, edit)| edit.clone()).collect());
            outcomes.into_iter().try_for_each(|outcome| outcome.map(drop))
        })?;
    }
    Ok(())
}

pub fn append(call: &mut Call) -> Result {
    let append: Struct = call.arguments.get(1).ok_or_else(|| Fault::illegal("append needs a TAppend"))?;
    let (columns, values) = (|| append.items::<&[u8]>(3), || append.items::<&[u8]>(4));
    if columns().count() != values().count() {
        return Err(Fault::illegal("an append needs as many values as columns"));
    }
    let changes = bounded(columns().zip(values()).map(|(column, bytes)| {
        let (family, qualifier) = whole_column(column)?;
        Ok(Change::Append { family: family.into(), qualifier: qualifier.into(), bytes: bytes.into() })
    }))?;
    let row = checked_row(append.bytes(2))?;
    let changed = call.context.tables.with(&table_name(append.bytes(1))?, |table| table.change(row, &changes))?;
    write_cells(call.returns(Kind::List), &changed);
    Ok(())
}
