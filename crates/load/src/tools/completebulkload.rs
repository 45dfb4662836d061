//! `completebulkload`: a folder of HFiles into a table.

use howdah_fs::{Kind, Path, Status, is_hidden};
use howdah_hfile::Reader;
use howdah_mapreduce::{Driver, Error, JobConf, Result};
use howdah_store::{Custody, Error as StoreError, Family, IfExists, Schema, Store, TableName};

use super::options::Options;
use crate::bulk::splits_between;

/// What jobs and region servers leave beside the families' folders. Any other name could be a family's.
const NO_FAMILIES: [&str; 3] = ["_temporary", "_logs", "recovered.edits"];

const USAGE: &str = "\
usage: hbase completebulkload [-D KEY=VALUE]... FOLDER TABLE [-loadTable]

Adds the HFiles in FOLDER/FAMILY/ to a table: all of them, or none if any is damaged. Local files are copied, and
those on HDFS are moved.

  -D create.table=no                 Fail if the table is missing, instead of creating it
  -D ignore.unmatched.families=yes   Leave out the families that the table lacks
  -D always.copy.files=true          Copy the files on HDFS too
  -loadTable                         The files are in FOLDER/REGION/FAMILY/, as in a table's own folder";

type Files = Vec<(String, Path)>;

/// Runs it.
pub fn drive(driver: &Driver, args: &[String]) -> Result<()> {
    let options = Options::parse(args, &["loadTable"], USAGE)?;
    let [folder, table] = options.operands[..] else { return Err(options.misuse("a folder and a table are needed")) };
    let conf = driver.job("completebulkload");
    let (folder, name) = (conf.files().resolve(folder).map_err(Error::refused)?, table.parse().map_err(Error::usage)?);
    let note = |text: String| driver.log(format!("note: {text}\n").as_bytes());
    let mut files = list(&folder, options.has("loadTable"), &note).map_err(Error::refused)?;

    let store = crate::table::open(&conf)?;
    let may_create = says(&conf, "create.table", true)? && !options.has("loadTable");
    let schema = match store.describe(&name) {
        Err(StoreError::NoTable(_)) if may_create && !files.is_empty() => None,
        described => Some(described.map_err(Error::refused)?.schema),
    };
    if let Some(schema) = &schema {
        match_families(&conf, schema, &mut files, &note)?;
    }
    if files.is_empty() {
        note(format!("there are no HFiles to load in {folder}"));
        return Ok(());
    }

    let is_moved = folder.uri().starts_with("hdfs:") && !conf.get_bool("always.copy.files", false)?;
    commit(&*store, &name, schema.is_some(), &files, if is_moved { Custody::Given } else { Custody::Lent })?;
    if is_moved && let Err(cause) = files.iter().try_for_each(|(_, file)| file.delete()) {
        note(format!("the files are loaded, but {cause}"));
    }
    driver.log(format!("completebulkload: loaded {} HFile(s) from {folder} into {name}\n", files.len()).as_bytes());
    Ok(())
}

fn commit(store: &dyn Store, name: &TableName, exists: bool, files: &Files, custody: Custody) -> Result<()> {
    if !exists {
        let (schema, splits) = (schema_for(name, files)?, splits_between(files)?);
        match store.create_table_from(schema, splits, files, custody, IfExists::Refuse) {
            // Another load has created it meanwhile.
            Err(StoreError::TableExists(_)) => {}
            created => return Ok(created?),
        }
    }
    Ok(store.table(name)?.adopt(files, custody)?)
}

/// As in HBase, a new family has the codec of its files.
fn schema_for(name: &TableName, files: &Files) -> Result<Schema> {
    let mut schema = Schema::new(name.clone(), []);
    for (family, file) in files {
        if schema.family(family.as_bytes()).is_err() {
            schema.families.push(Family { compression: Reader::open(file)?.compression(), ..Family::new(family) });
        }
    }
    Ok(schema)
}

fn match_families(conf: &JobConf, schema: &Schema, files: &mut Files, note: &dyn Fn(String)) -> Result<()> {
    while let Some((family, _)) = files.iter().find(|(family, _)| schema.family(family.as_bytes()).is_err()).cloned() {
        let problem = format!("the table {} has no family {family}", schema.name);
        if !says(conf, "ignore.unmatched.families", false)? {
            let advice = "add it with `alter`, or leave its files out with -Dignore.unmatched.families=yes";
            return Err(Error::refused(format!("{problem}, so nothing was loaded; {advice}")));
        }
        note(format!("{problem}, so its files are left out"));
        files.retain(|(other, _)| *other != family);
    }
    Ok(())
}

fn says(conf: &JobConf, key: &str, default: bool) -> Result<bool> {
    match conf.get(key)?.map(|value| value.trim().to_lowercase()).as_deref() {
        None => Ok(default),
        Some("yes" | "true") => Ok(true),
        Some("no" | "false") => Ok(false),
        Some(_) => Err(Error::refused(conf.invalid(key, "yes or no"))),
    }
}

/// The files with their families. The oldest come first, so that of two cells with the same key the newer wins.
fn list(folder: &Path, has_regions: bool, note: &dyn Fn(String)) -> Result<Files> {
    let mut strays = Vec::new();
    let mut folders_in = |parent: &Path| -> Result<Vec<Path>> {
        let entries = parent.list_where(|name| !name.starts_with('.') && !NO_FAMILIES.contains(&name))?;
        let (folders, files): (Vec<Status>, _) = entries.into_iter().partition(|entry| entry.kind == Kind::Dir);
        strays.extend(files.into_iter().map(|file| file.path).filter(|file| !is_hidden(file.name())));
        Ok(folders.into_iter().map(|folder| folder.path).collect())
    };
    let regions = if has_regions { folders_in(folder)? } else { vec![folder.clone()] };
    let mut files = Vec::new();
    for region in regions {
        for family in folders_in(&region)? {
            for file in family.list_where(|name| !is_hidden(name))? {
                if file.kind == Kind::Dir {
                    let advice = "name the folder that holds the families' folders, or add -loadTable for a table's";
                    return Err(Error::new(format!("{} is a folder, where an HFile should be; {advice}", file.path)));
                }
                files.push((file.modified, family.name().to_owned(), file.path));
            }
        }
    }
    if let Some(stray) = strays.first().filter(|_| files.is_empty()) {
        return Err(Error::new(format!("{stray} is in no family's folder; HFiles must be in {folder}/FAMILY/")));
    }
    strays.iter().for_each(|stray| note(format!("{stray} is in no family's folder, and is left out")));
    files.sort_by_key(|(modified, ..)| *modified);
    Ok(files.into_iter().map(|(_, family, path)| (family, path)).collect())
}
