//! Tables, families and regions.

use howdah_client::protocol::admin::RegionInfo;
use howdah_store::{Error, Family, Schema};

use super::call::{Call, bounded, split_column, table_name};
use super::fault::{Fault, Result};
use super::results::as_in_java;
use super::wire::{Kind, Struct, Writer};
use crate::rpc::Identity;
use crate::{Context, Service};

/// A family's attributes that a `ColumnDescriptor` has: the id of the field, and what HBase assumes without them.
const FLAGS: [(&str, u8, bool); 2] = [("IN_MEMORY", 4, false), ("BLOCKCACHE", 8, true)];

pub fn create_table(call: &mut Call) -> Result {
    let schema = Schema::new(call.table()?, bounded(call.arguments.items(2).map(read_family))?);
    call.context.store.create_table(schema, Vec::new()).map_err(|error| match error {
        Error::TableExists(_) => Fault::Exists,
        error => error.into(),
    })
}

/// Reads a `ColumnDescriptor`, whose defaults are not those of HBase's other clients.
fn read_family(descriptor: Struct) -> Result<Family> {
    let name = str::from_utf8(split_column(descriptor.bytes(1)).0).ok().filter(|name| !name.is_empty());
    let name = name.ok_or_else(|| Fault::illegal("a family needs a name, in UTF-8"))?;
    let word = |id| String::from_utf8_lossy(descriptor.get(id).unwrap_or(b"NONE".as_slice())).to_uppercase();
    let versions = u32::try_from(descriptor.get::<i32>(2).unwrap_or(3)).ok().filter(|&versions| versions > 0);
    let flags = FLAGS.map(|(name, id, usual)| (name, descriptor.flag(id.into()).unwrap_or(false), usual));
    let unusual = flags.into_iter().filter(|(_, value, usual)| value != usual);
    Ok(Family {
        max_versions: versions.ok_or_else(|| Fault::illegal("maxVersions must be positive"))?,
        compression: word(3).parse().map_err(Fault::illegal)?,
        bloom: word(5).parse().map_err(Fault::illegal)?,
        ttl: descriptor.get::<i32>(9).filter(|ttl| (1..i32::MAX).contains(ttl)).map(i32::unsigned_abs),
        attributes: unusual.map(|(name, value, _)| (name.into(), value.to_string())).collect(),
        ..Family::new(name)
    })
}

pub fn families(call: &mut Call) -> Result {
    let mut families = call.context.store.describe(&call.table()?)?.schema.families;
    families.sort_by(|a, b| as_in_java([a.name.as_bytes(), b":", b""], [b.name.as_bytes(), b":", b""]));
    let out = call.returns(Kind::Map).map(Kind::Struct, families.len());
    for family in &families {
        let name = [family.name.as_bytes(), b":"];
        let number = |number: u32| i32::try_from(number).unwrap_or(i32::MAX);
        let [in_memory, is_cached] = FLAGS.map(|(name, _, usual)| {
            family.attributes.get(name).map_or(usual, |value| value.eq_ignore_ascii_case("true"))
        });
        out.joined(name).structure(|out| {
            out.field(1, Kind::Bytes).joined(name).field(2, Kind::I32).i32(number(family.max_versions));
            out.field(3, Kind::Bytes).bytes(family.compression.to_string().as_bytes()).flag(4, in_memory);
            out.field(5, Kind::Bytes).bytes(family.bloom.to_string().as_bytes());
            out.field(6, Kind::I32).i32(0).field(7, Kind::I32).i32(0).flag(8, is_cached);
            out.field(9, Kind::I32).i32(family.ttl.map_or(i32::MAX, number));
        });
    }
    Ok(())
}

pub fn is_enabled(call: &mut Call) -> Result {
    let is_enabled = call.context.store.describe(&call.table()?)?.is_enabled;
    call.reply.flag(0, is_enabled);
    Ok(())
}

pub fn table_names(call: &mut Call) -> Result {
    let tables = call.context.store.tables()?;
    let out = call.returns(Kind::List).list(Kind::Bytes, tables.len());
    tables.iter().for_each(|name| _ = out.bytes(name.to_string().as_bytes()));
    Ok(())
}

pub fn table_states(call: &mut Call) -> Result {
    let (store, mut states) = (&call.context.store, Vec::new());
    for name in store.tables()? {
        match store.describe(&name) {
            Err(Error::NoTable(_)) => {}
            info => states.push((name.to_string(), info?.is_enabled)),
        }
    }
    let out = call.returns(Kind::Map).map(Kind::Bool, states.len());
    states.iter().for_each(|(name, is_enabled)| _ = out.bytes(name.as_bytes()).bool(*is_enabled));
    Ok(())
}

/// Of a table, or of the table of a region. The store does its minor compactions unasked, after a flush.
pub fn compact(call: &mut Call, is_major: bool) -> Result {
    let (name, _) = split_region_name(call.arguments.bytes(1));
    let table = call.context.store.table(&table_name(name)?)?;
    Ok(if is_major { table.major_compact() } else { table.flush() }?)
}

/// The table and the first row in `TABLE,ROW,ID`.
fn split_region_name(name: &[u8]) -> (&[u8], &[u8]) {
    let is_comma = |byte: &u8| *byte == b',';
    let mut parts = name.splitn(2, is_comma);
    let (table, rest) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    (table, rest.rsplitn(2, is_comma).last().unwrap_or_default())
}

pub fn table_regions(call: &mut Call) -> Result {
    let (name, context) = (call.table()?, call.context);
    let regions = match context.store.describe(&name) {
        Err(Error::NoTable(_)) => Vec::new(),
        info => RegionInfo::of_table(&name, &info?.splits).collect(),
    };
    let out = call.returns(Kind::List).list(Kind::Struct, regions.len());
    regions.iter().for_each(|region| write_region(out, region, context));
    Ok(())
}

/// The region that a row of `hbase:meta` falls into.
pub fn region_at(call: &mut Call) -> Result {
    let ((name, row), context) = (split_region_name(call.arguments.bytes(1)), call.context);
    let name = table_name(name)?;
    let splits = context.store.describe(&name)?.splits;
    let region = RegionInfo::of_table(&name, &splits).find(|region| region.contains(row));
    write_region(call.returns(Kind::Struct), &region.unwrap_or_default(), context);
    Ok(())
}

/// A `TRegionInfo`.
fn write_region(out: &mut Writer, region: &RegionInfo, context: &Context) {
    out.structure(|out| {
        out.field(1, Kind::Bytes).bytes(&region.start).field(2, Kind::Bytes).bytes(&region.end);
        out.field(3, Kind::I64).i64(region.id as i64).field(4, Kind::Bytes).bytes(&region.name());
        out.field(5, Kind::Byte).byte(1).field(6, Kind::Bytes).bytes(context.host.as_bytes());
        out.field(7, Kind::I32).i32(context.port(Service::RegionServer).into());
    });
}

/// Clients ask whether this is Thrift 1 or 2.
pub fn server_type(call: &mut Call) -> Result {
    call.returns(Kind::I32).i32(1);
    Ok(())
}

pub fn cluster(call: &mut Call) -> Result {
    let id = Identity::of(call.context).id.id;
    call.returns(Kind::Bytes).bytes(id.as_bytes());
    Ok(())
}
