//! A snapshot of HBase's, as `ExportSnapshot` leaves it or as it is in a cluster's root folder.
//!
//! ```text
//! ROOT/.hbase-snapshot/NAME/data.manifest                the schema, and each region's files by family
//! ROOT/archive/data/NAMESPACE/TABLE/REGION/FAMILY/FILE   or, while the table has it, the same without `archive`
//! ```
//!
//! A region that was split off or cloned has no files of its own at first, but names that lead to another's:
//!
//! | Name | File |
//! |---|---|
//! | `FILE.REGION` | The parent region's, of which it has the half that holds its own rows |
//! | `[NAMESPACE=]TABLE=REGION-FILE` | That region's, in that table |
//! | `[NAMESPACE=]TABLE=REGION-FILE.REGION` | Half of the same |

use std::ops::Bound;

use howdah_client::protocol::admin::{RegionInfo, TableSchema};
use howdah_fs::{Kind, Path};
use howdah_hfile::Reader;
use howdah_mapreduce::{Error, Result};
use howdah_store::filter::RowRange;
use howdah_store::{Schema, TableName};
use prost::Message;

use super::folder::age;
use super::source::Group;

const SNAPSHOTS: &str = ".hbase-snapshot";
const MANIFEST: &str = "data.manifest";

/// HBase's own limit is 64 MiB unless it is raised.
const LONGEST_MANIFEST: u64 = 256 << 20;

#[derive(Clone, PartialEq, Message)]
struct Manifest {
    #[prost(message, required, tag = 1)]
    schema: TableSchema,
    #[prost(message, repeated, tag = 2)]
    regions: Vec<Region>,
}

#[derive(Clone, PartialEq, Message)]
struct Region {
    #[prost(message, required, tag = 2)]
    info: RegionInfo,
    #[prost(message, repeated, tag = 3)]
    families: Vec<FamilyFiles>,
}

#[derive(Clone, PartialEq, Message)]
struct FamilyFiles {
    #[prost(string, required, tag = 1)]
    name: String,
    #[prost(message, repeated, tag = 2)]
    files: Vec<File>,
}

#[derive(Clone, PartialEq, Message)]
struct File {
    #[prost(string, required, tag = 1)]
    name: String,
}

/// `path` is a root folder, or one snapshot's. `None` if it is neither.
pub fn read(path: &Path, name: Option<&str>) -> Result<Option<(Schema, Vec<Group>)>> {
    let Some(folder) = choose(path, name)? else { return Ok(None) };
    let file = folder.join(MANIFEST);
    if file.status()?.len > LONGEST_MANIFEST {
        return Err(Error::new(format!("{file} is over the limit of {LONGEST_MANIFEST} bytes")));
    }
    let manifest =
        Manifest::decode(&file.read()?[..]).map_err(|cause| Error::new(format!("{file} is damaged: {cause}")))?;
    groups(manifest, &folder.join("../..")).map(Some).map_err(|error| error.at(file))
}

fn choose(path: &Path, name: Option<&str>) -> Result<Option<Path>> {
    let is_folder = path.status()?.kind == Kind::Dir;
    let all = if is_folder && path.join(MANIFEST).exists()? {
        vec![path.clone()]
    } else if is_folder && path.join(SNAPSHOTS).exists()? {
        path.join(SNAPSHOTS).list_where(|name| !name.starts_with('.'))?.into_iter().map(|entry| entry.path).collect()
    } else if name.is_none() {
        return Ok(None);
    } else {
        Vec::new()
    };
    let names = all.iter().map(Path::name).collect::<Vec<_>>().join(", ");
    match all.iter().filter(|folder| name.is_none_or(|name| folder.name() == name)).collect::<Vec<_>>()[..] {
        [only] => Ok(Some(only.clone())),
        _ if all.is_empty() => Err(Error::new(format!("there is no finished snapshot in {path}"))),
        _ => Err(Error::new(format!("{path} has the snapshots {names}; name one of those with --snapshot"))),
    }
}

fn groups(Manifest { schema, mut regions }: Manifest, root: &Path) -> Result<(Schema, Vec<Group>)> {
    let schema = schema.parse()?.checked()?;
    let is_mob = |value: &String| value.eq_ignore_ascii_case("true");
    if let Some(family) = schema.families.iter().find(|family| family.attributes.get("IS_MOB").is_some_and(is_mob)) {
        return Err(Error::new(format!(
            "the family {} keeps its values in MOB files, which are not supported",
            family.name
        )));
    }
    regions.retain(|Region { info, .. }| !(info.is_offline && info.is_split) && info.replica == 0);
    regions.sort_by(|a, b| a.info.start.cmp(&b.info.start));
    let (mut groups, mut next) = (Vec::new(), Some(Vec::new()));
    let has_holes = || Error::new("its regions do not cover each row once, so it is damaged");
    for Region { info, families } in regions {
        let rows = RowRange::new(Bound::Included(&info.start), Bound::Excluded(&info.end));
        if std::mem::replace(&mut next, rows.end.clone()).as_ref() != Some(&rows.start) {
            return Err(has_holes());
        }
        let mut files = Vec::new();
        for family in families {
            schema.family(family.name.as_bytes())?;
            for file in family.files {
                let path = locate(root, &place(&schema.name, &info.encoded_name(), &family.name, &file.name)?)?;
                files.push((age(&path, &Reader::open(&path)?)?, path));
            }
        }
        files.sort_by_key(|(age, _)| *age);
        groups.push(Group { rows, files: files.into_iter().map(|(_, path)| path).collect() });
    }
    if next.is_some() { Err(has_holes()) } else { Ok((schema, groups)) }
}

/// Where the file that a region lists is, below the folder of all tables.
fn place(table: &TableName, region: &str, family: &str, name: &str) -> Result<String> {
    let wrong = || Error::new(format!("`{}` is not the name of a store file", name.escape_debug()));
    let (table, region, file) = match name.rsplit_once('=') {
        Some((table, link)) => {
            let (region, file) = link.split_once('-').ok_or_else(wrong)?;
            (table.replacen('=', ":", 1).parse()?, region, file.split('.').next().unwrap_or(file))
        }
        None => {
            name.split_once('.').map_or((table.clone(), region, name), |(file, parent)| (table.clone(), parent, file))
        }
    };
    let is_plain =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_plain(region) || !is_plain(file) {
        return Err(wrong());
    }
    Ok(format!("{}/{}/{region}/{family}/{file}", table.namespace(), table.qualifier()))
}

fn locate(root: &Path, place: &str) -> Result<Path> {
    let [archived, live] = ["archive/data", "data"].map(|tables| root.join(tables).join(place));
    match (archived.exists()?, live.exists()?) {
        (true, _) => Ok(archived),
        (_, true) => Ok(live),
        _ => Err(Error::new(format!("it lists {archived}, which is missing; export the snapshot again"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lead_to_files_and_never_out_of_the_root() {
        let place = |name| place(&"t".parse().unwrap(), "r", "f", name).ok();
        assert_eq!(place("a1_SeqId_4_").unwrap(), "default/t/r/f/a1_SeqId_4_");
        assert_eq!(place("a1.p").unwrap(), "default/t/p/f/a1");
        assert_eq!(place("n=u.v-w=q-a1.p").unwrap(), "n/u.v-w/q/f/a1");
        for name in ["../a", "a/b", "a...", "..=q-a", "u=..-a", "u=q-../a", "u=q", ""] {
            assert_eq!(place(name), None, "{name}");
        }
    }
}
