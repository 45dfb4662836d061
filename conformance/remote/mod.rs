//! What the remote store must do on any server. The server's tests run them on Howdah, and `live` on real HBase.

pub mod admin;
pub mod loading;
pub mod model;
pub mod proxy;
mod random;
pub mod retries;

use std::sync::Arc;

use howdah_store::{Batch, Family, Row, Scan, Schema, Store, Table, TableName};

/// A name that no earlier run has used on this server.
pub fn fresh(stem: &str) -> String {
    format!("{stem}_{:08x}", fastrand::u32(..))
}

/// The families `f` and `g`, which keep every version.
pub fn schema(name: &TableName) -> Schema {
    Schema::new(name.clone(), ["f", "g"].map(|family| Family { max_versions: 1000, ..Family::new(family) }))
}

pub fn create(store: &dyn Store, stem: &str, splits: &[&str]) -> (TableName, Arc<dyn Table>) {
    let name = fresh(stem).parse().unwrap();
    store.create_table(schema(&name), splits.iter().map(|split| split.as_bytes().into()).collect()).unwrap();
    (name.clone(), store.table(&name).unwrap())
}

pub fn key(number: usize) -> Vec<u8> {
    format!("r{number:04}").into()
}

/// Writes the rows `r0000` and on, each with the same columns of 100 bytes.
pub fn fill(table: &dyn Table, rows: usize, columns: u8) {
    let mut batch = Batch::new();
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        batch.put(&key(row), b"f", &[column], Some(1), &[row as u8; 100]);
    }
    table.write(&batch).unwrap();
}

pub fn rows(table: &dyn Table, scan: &Scan) -> Vec<Row> {
    let (mut scanner, mut row) = (table.scan(scan).unwrap(), Row::new());
    std::iter::from_fn(|| scanner.next(&mut row).unwrap().then(|| row.clone())).collect()
}
