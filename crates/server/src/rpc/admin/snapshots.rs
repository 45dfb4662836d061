//! The calls about snapshots.

use howdah_client::protocol::admin::master::{
    Flag, OfSnapshot, SnapshotDescription, SnapshotStarted, Snapshots, Started,
};
use howdah_store::{Error, Snapshot};

use super::{STARTED, YES};
use crate::rpc::{Result, Rpc, refusal};

/// A client waits some part of the expected time before it asks whether the work is done, and gives up after all of it.
pub const DONE: SnapshotStarted = SnapshotStarted { expected_millis: 60_000, procedure: Some(1) };

pub fn take(rpc: &Rpc, OfSnapshot { snapshot, .. }: OfSnapshot) -> Result<SnapshotStarted> {
    if snapshot.ttl() > 0 {
        return Err(refusal("a snapshot's TTL is not supported"));
    }
    Ok(rpc.context.store.take_snapshot(&snapshot.table().parse()?, &snapshot.name).map(|()| DONE)?)
}

pub fn is_done(rpc: &Rpc, OfSnapshot { snapshot, .. }: OfSnapshot) -> Result<Flag> {
    find(rpc, &snapshot.name).map(|_| YES)
}

/// Restores its own table, or makes another.
pub fn restore(rpc: &Rpc, OfSnapshot { snapshot, .. }: OfSnapshot) -> Result<Started> {
    let (store, table) = (&rpc.context.store, snapshot.table().parse()?);
    match find(rpc, &snapshot.name)?.table == table {
        true => store.restore_snapshot(&snapshot.name)?,
        false => store.clone_snapshot(&snapshot.name, &table)?,
    }
    Ok(STARTED)
}

pub fn delete(rpc: &Rpc, OfSnapshot { snapshot, .. }: OfSnapshot) -> Result<()> {
    Ok(rpc.context.store.delete_snapshot(&snapshot.name)?)
}

pub fn list(rpc: &Rpc, (): ()) -> Result<Snapshots> {
    let describe = |Snapshot { name, table, taken }| SnapshotDescription {
        name,
        table: Some(table.to_string()),
        taken: Some(taken),
        kind: Some(SnapshotDescription::FLUSH),
        version: Some(2),
        ..SnapshotDescription::default()
    };
    Ok(Snapshots { snapshots: rpc.context.store.snapshots()?.into_iter().map(describe).collect() })
}

fn find(rpc: &Rpc, name: &str) -> Result<Snapshot> {
    let found = rpc.context.store.snapshots()?.into_iter().find(|snapshot| snapshot.name == name);
    Ok(found.ok_or_else(|| Error::NoSnapshot(name.into()))?)
}
