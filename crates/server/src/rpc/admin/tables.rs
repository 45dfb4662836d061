//! The calls about tables and their families.

use howdah_client::protocol::Exception;
use howdah_client::protocol::admin::master::{
    AlterStatus, CreateTable, DeleteFamily, FindSchemas, FindTables, Flag, ModifyTable, OfNamespace, OfProcedure,
    OfTable, ProcedureDescription, Schemas, SetFamily, SnapshotStarted, Started, TableState, TableStateResponse,
    Tables, TruncateTable,
};
use howdah_client::protocol::admin::{TableNameMessage, meta, meta_table};
use howdah_regex::JavaRegex;
use howdah_store::{Error, Schema, TableInfo, TableName};

use super::{STARTED, namespaces};
use crate::rpc::{Result, Rpc, refusal};

const INVALID_FAMILY_OPERATION: &str = "org.apache.hadoop.hbase.InvalidFamilyOperationException";

/// Among a family's attributes, these have a value that could not be read, or ask for what Howdah does not do.
#[rustfmt::skip]
const NOT_KEPT: [&str; 10] = [
    "BLOCKSIZE", "BLOOMFILTER", "COMPRESSION", "DATA_BLOCK_ENCODING", "ENCRYPTION", "KEEP_DELETED_CELLS", "MIN_VERSIONS",
    "NEW_VERSION_BEHAVIOR", "TTL", "VERSIONS",
];

pub fn create(rpc: &Rpc, CreateTable { schema, splits, .. }: CreateTable) -> Result<Started> {
    let schema = schema.parse()?;
    if schema.name == meta_table() {
        return Err(Error::TableExists(schema.name).into());
    }
    rpc.context.store.create_table(supported(schema)?, splits)?;
    Ok(STARTED)
}

pub fn delete(rpc: &Rpc, OfTable { table, .. }: OfTable) -> Result<Started> {
    Ok(rpc.context.store.drop_table(&table.parse()?).map(|()| STARTED)?)
}

pub fn truncate(rpc: &Rpc, TruncateTable { table, keeps_splits, .. }: TruncateTable) -> Result<Started> {
    Ok(rpc.context.store.truncate_table(&table.parse()?, keeps_splits).map(|()| STARTED)?)
}

pub fn set_enabled(rpc: &Rpc, OfTable { table, .. }: OfTable, enabled: bool) -> Result<Started> {
    Ok(rpc.context.store.set_enabled(&table.parse()?, enabled).map(|()| STARTED)?)
}

pub fn modify(rpc: &Rpc, ModifyTable { table, schema, .. }: ModifyTable) -> Result<Started> {
    let new = schema.parse()?;
    alter(rpc, &table, |old| {
        if new.name != old.name {
            return Err(refusal(format!("the table {} cannot be renamed to {}; clone a snapshot", old.name, new.name)));
        }
        *old = new;
        Ok(())
    })
}

pub fn add_family(rpc: &Rpc, SetFamily { table, family, .. }: SetFamily) -> Result<Started> {
    alter(rpc, &table, |schema| {
        if schema.family(&family.name).is_ok() {
            return Err(wrong_family(schema, &family.name, "exists already"));
        }
        schema.families.push(family.parse()?);
        Ok(())
    })
}

pub fn modify_family(rpc: &Rpc, SetFamily { table, family, .. }: SetFamily) -> Result<Started> {
    alter(rpc, &table, |schema| {
        let index = position(schema, &family.name)?;
        schema.families[index] = family.parse()?;
        Ok(())
    })
}

pub fn delete_family(rpc: &Rpc, DeleteFamily { table, family, .. }: DeleteFamily) -> Result<Started> {
    alter(rpc, &table, |schema| {
        schema.families.remove(position(schema, &family)?);
        if schema.families.is_empty() { Err(wrong_family(schema, &family, "is its only one")) } else { Ok(()) }
    })
}

fn alter(rpc: &Rpc, table: &TableNameMessage, change: impl FnOnce(&mut Schema) -> Result<()>) -> Result<Started> {
    let _altering = rpc.admin.altering.lock();
    let mut schema = rpc.context.store.describe(&table.parse()?)?.schema;
    change(&mut schema)?;
    rpc.context.store.alter_table(supported(schema)?)?;
    Ok(STARTED)
}

fn position(schema: &Schema, name: &[u8]) -> Result<usize> {
    let index = schema.families.iter().position(|family| family.name.as_bytes() == name);
    index.ok_or_else(|| wrong_family(schema, name, "does not exist"))
}

fn wrong_family(schema: &Schema, name: &[u8], problem: &str) -> Exception {
    let message = format!("the family {} of the table {} {problem}", name.escape_ascii(), schema.name);
    Exception::refusal(INVALID_FAMILY_OPERATION, message)
}

/// Refuses the settings that HBase would act on, and that would only be kept here.
fn supported(mut schema: Schema) -> Result<Schema> {
    if let Some((_, class)) = schema.attributes.iter().find(|(key, _)| key.to_lowercase().starts_with("coprocessor$")) {
        return Err(refusal(format!("Howdah runs no coprocessors, and the table {} has {class}", schema.name)));
    }
    for family in &mut schema.families {
        family.attributes.retain(|key, value| key != "NEW_VERSION_BEHAVIOR" || !value.eq_ignore_ascii_case("false"));
        if let Some((key, value)) = NOT_KEPT.iter().find_map(|&key| family.attributes.get_key_value(key)) {
            return Err(refusal(format!("the family {}: {key} => '{value}' is not supported", family.name)));
        }
    }
    Ok(schema)
}

pub fn flush(rpc: &Rpc, OfTable { table, .. }: OfTable) -> Result<Started> {
    Ok(rpc.context.tables.with(&table.parse()?, |table| table.flush()).map(|()| STARTED)?)
}

/// How clients before 2.6 flush a table.
pub fn run_procedure(rpc: &Rpc, OfProcedure { procedure }: OfProcedure) -> Result<SnapshotStarted> {
    if procedure.signature != ProcedureDescription::FLUSH_TABLE {
        return Err(refusal(format!("Howdah does not support the procedure {}", procedure.signature)));
    }
    rpc.context.tables.with(&procedure.instance().parse()?, |table| table.flush())?;
    Ok(super::snapshots::DONE)
}

pub fn state(rpc: &Rpc, OfTable { table, .. }: OfTable) -> Result<TableStateResponse> {
    Ok(TableStateResponse { state: TableState::new(describe(rpc, &table.parse()?)?.is_enabled) })
}

pub fn alter_status(rpc: &Rpc, OfTable { table, .. }: OfTable) -> Result<AlterStatus> {
    Ok(AlterStatus { regions_left: 0, regions: describe(rpc, &table.parse()?)?.splits.len() as u32 + 1 })
}

pub fn names(rpc: &Rpc, request: FindTables) -> Result<Tables> {
    Ok(to_names(&find(rpc, request)?))
}

pub fn schemas(rpc: &Rpc, FindSchemas { tables, regex, includes_system, namespace }: FindSchemas) -> Result<Schemas> {
    let names = match tables.is_empty() {
        true => find(rpc, FindTables { regex, includes_system, namespace })?,
        false => tables.iter().map(TableNameMessage::parse).collect::<Result<_, _>>()?,
    };
    Ok(to_schemas(&described(rpc, names)?))
}

pub fn names_in_namespace(rpc: &Rpc, OfNamespace { name, .. }: OfNamespace) -> Result<Tables> {
    names(rpc, FindTables { regex: None, includes_system: true, namespace: Some(name) })
}

pub fn schemas_in_namespace(rpc: &Rpc, OfNamespace { name, .. }: OfNamespace) -> Result<Schemas> {
    schemas(rpc, FindSchemas { includes_system: true, namespace: Some(name), ..FindSchemas::default() })
}

pub fn names_in_state(rpc: &Rpc, is_enabled: Flag) -> Result<Tables> {
    Ok(Tables { tables: schemas_in_state(rpc, is_enabled)?.schemas.into_iter().map(|schema| schema.name).collect() })
}

pub fn schemas_in_state(rpc: &Rpc, Flag { value: is_enabled }: Flag) -> Result<Schemas> {
    let mut tables = described(rpc, rpc.context.store.tables()?)?;
    tables.retain(|table| table.is_enabled == is_enabled);
    Ok(to_schemas(&tables))
}

/// As in HBase, a pattern must match a whole name, to which it may add `default:`.
fn find(rpc: &Rpc, FindTables { regex, includes_system, namespace }: FindTables) -> Result<Vec<TableName>> {
    let mut tables = rpc.context.store.tables()?;
    tables.extend(includes_system.then(meta_table));
    tables.sort_by_cached_key(ToString::to_string);
    if let Some(namespace) = namespace.filter(|name| !name.is_empty()) {
        namespaces::properties(rpc, &namespace)?;
        tables.retain(|table| table.namespace() == namespace);
    }
    let Some(regex) = regex else { return Ok(tables) };
    let wrong = |cause: howdah_regex::Error| refusal(cause.to_string());
    let (regex, mut found) = (JavaRegex::new(&format!(r"\A(?:{regex})\z")).map_err(wrong)?, Vec::new());
    for table in tables {
        let full = format!("{}:{}", table.namespace(), table.qualifier());
        if regex.is_match(table.to_string().as_bytes()).map_err(wrong)?
            || regex.is_match(full.as_bytes()).map_err(wrong)?
        {
            found.push(table);
        }
    }
    Ok(found)
}

fn describe(rpc: &Rpc, name: &TableName) -> Result<TableInfo, Error> {
    if *name == meta_table() {
        return Ok(TableInfo { schema: meta::schema(), is_enabled: true, splits: Vec::new(), files: Vec::new() });
    }
    rpc.context.store.describe(name)
}

/// Those of the tables that exist.
pub fn described(rpc: &Rpc, names: Vec<TableName>) -> Result<Vec<TableInfo>> {
    let tables = names.iter().map(|name| describe(rpc, name)).filter(|table| !matches!(table, Err(Error::NoTable(_))));
    Ok(tables.collect::<Result<_, _>>()?)
}

fn to_names(tables: &[TableName]) -> Tables {
    Tables { tables: tables.iter().map(Into::into).collect() }
}

fn to_schemas(tables: &[TableInfo]) -> Schemas {
    Schemas { schemas: tables.iter().map(|table| (&table.schema).into()).collect() }
}
