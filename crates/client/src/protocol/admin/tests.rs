use howdah_store::{Compression, Family, Schema};

use super::cluster::ClusterId;
use super::*;

#[test]
fn a_schema_comes_back_as_it_went() {
    let attributes = [("IN_MEMORY", "true"), ("CONFIGURATION.a.b", "c")].map(|(k, v)| (k.into(), v.into())).into();
    let (ttl, compression) = (Some(60), Compression::Gz);
    let tuned = Family { max_versions: 3, ttl, keep_deleted_cells: true, compression, attributes, ..Family::new("b") };
    let mut schema = Schema::new("space:t".parse().unwrap(), [Family::new("a"), tuned]);
    schema.attributes.insert("READONLY".into(), "true".into());
    assert_eq!(TableSchema::from(&schema).parse().unwrap(), schema);
}

#[test]
fn a_choice_that_only_hbase_has_is_not_lost() {
    let mut message = FamilySchema::from(&Family::new("f"));
    message.attributes.iter_mut().find(|pair| pair.key == b"COMPRESSION").unwrap().value = b"LZO".into();
    assert_eq!(FamilySchema::from(&message.parse().unwrap()), message);
}

#[test]
fn regions_are_named_as_in_hbase() {
    let region = RegionInfo::new(&"t".parse().unwrap(), b"m", b"", 1_700_000_000_000);
    assert_eq!(region.name(), b"t,m,1700000000000.60cf3460762c7213ab519b0384f99485.");
    assert_eq!(RegionInfo::from_cell_value(&region.to_cell_value()).unwrap(), region);
    assert_eq!(RegionInfo::meta().name(), META_REGION);
}

#[test]
fn a_znode_is_read_with_or_without_its_writer() {
    let id = ClusterId { id: "x".into() };
    assert_eq!(znode::decode::<ClusterId>("/", &znode::encode(&id)).unwrap(), id);
    assert_eq!(znode::decode::<ClusterId>("/", b"PBUF\n\x01x").unwrap(), id);
    assert!(znode::decode::<ClusterId>("/", b"\xFF\xFF\xFF\xFF\xFFPBUF").is_err());
}
