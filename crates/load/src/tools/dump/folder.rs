//! HFiles with no table around them: a bulk load's output, or a copy of a region's or a table's folder.

use std::ops::Bound;

use howdah_fs::{Kind, Path, is_hidden};
use howdah_hfile::{Reader, Summary};
use howdah_mapreduce::{Error, Result};
use howdah_store::filter::RowRange;
use howdah_store::{Family, Schema};

use super::source::Group;

/// How deep files may be: a table's folder holds regions, which hold families.
const DEPTH: usize = 3;

/// The files under `path`, or that one file, and a schema that keeps every version.
pub fn read(path: &Path) -> Result<(Schema, Vec<Group>)> {
    let mut paths = Vec::new();
    find(path, path.status()?.kind, DEPTH, &mut paths)?;
    if paths.is_empty() {
        return Err(Error::new(format!("there are no HFiles in {path}")));
    }
    let (mut schema, mut files) = (Schema::new("files".parse()?, []), Vec::new());
    for path in paths {
        let reader = Reader::open(&path)?;
        let Some(family) = reader.family() else { continue };
        if schema.family(family).is_err() {
            schema.families.push(Family { max_versions: u32::MAX, ..Family::new(String::from_utf8_lossy(family)) });
        }
        files.push((reader.summary().clone(), age(&path, &reader)?, path));
    }
    schema.families.sort_by(|a, b| a.name.cmp(&b.name));

    // Files whose rows overlap must be open together.
    files.sort_by(|a, b| a.0.first_row.cmp(&b.0.first_row));
    let (mut groups, mut rest) = (Vec::new(), &mut files[..]);
    while let Some((Summary { first_row, last_row, .. }, ..)) = rest.first().cloned() {
        let (mut last_row, mut len) = (last_row, 0);
        while let Some((next, ..)) = rest.get(len).filter(|(next, ..)| next.first_row <= last_row) {
            (last_row, len) = (last_row.max(next.last_row.clone()), len + 1);
        }
        let group;
        (group, rest) = rest.split_at_mut(len.max(1));
        group.sort_by_key(|(_, age, _)| *age);
        let rows = RowRange::new(Bound::Included(&first_row), Bound::Included(&last_row));
        groups.push(Group { rows, files: group.iter().map(|(.., path)| path.clone()).collect() });
    }
    Ok((schema, groups))
}

fn find(path: &Path, kind: Kind, depth: usize, files: &mut Vec<Path>) -> Result<()> {
    if kind != Kind::Dir {
        files.push(path.clone());
        return Ok(());
    }
    let too_deep = || Error::new(format!("{path} is too deep to be a family's folder; name one table's folder"));
    let depth = depth.checked_sub(1).ok_or_else(too_deep)?;
    let entries =
        path.list_where(|name| !name.starts_with('.') && !["recovered.edits", "_temporary"].contains(&name))?;
    let mut wanted = entries.iter().filter(|entry| entry.kind == Kind::Dir || !is_hidden(entry.path.name()));
    wanted.try_for_each(|entry| find(&entry.path, entry.kind, depth, files))
}

/// Of two files with the same key, the one for which this is greater wins. It is the number of a region server's last
/// write, which for a file that was bulk-loaded is in its name, and then the time at which it was written.
pub fn age(path: &Path, reader: &Reader) -> Result<(i64, std::time::SystemTime)> {
    let named = path.name().rsplit_once("_SeqId_").and_then(|(_, rest)| rest.split('_').next()?.parse().ok());
    let stored = || reader.info().get("MAX_SEQ_ID_KEY")?.try_into().ok().map(i64::from_be_bytes);
    Ok((named.or_else(stored).unwrap_or(0), path.status()?.modified))
}
