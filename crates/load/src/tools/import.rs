//! `import`: what `export` wrote, here or in HBase, into a table.

use howdah_mapreduce::prelude::*;
use howdah_store::filter::Filter;
use howdah_store::{Family, Store};
use jiff::Timestamp;

use super::options::Options;
use crate::bulk::{COUNTERS, Load};
use crate::table::loader::{self, Changes, EXPIRED};
use crate::table::{Row, RowKey};

const RENAMES: &str = "HBASE_IMPORTER_RENAME_CFS";
const FILTER: &str = "import.filter.class";

const USAGE: &str = "\
usage: hbase import [-D KEY=VALUE]... TABLE IN

Adds the cells that `export` wrote to a table, which must exist. An embedded one gets all or none.

  -D HBASE_IMPORTER_RENAME_CFS=OLD:NEW,...  Renames families
  -D import.filter.class=CLASS              Only what one of HBase's filters includes, such as PrefixFilter
  -D import.filter.args=A,B                 The filter's arguments
  -D import.bulk.output=OUT                 Writes HFiles for `completebulkload` instead";

/// Runs it.
pub fn drive(driver: &Driver, args: &[String]) -> Result<()> {
    let options = Options::parse(args, &[], USAGE)?;
    let [table, inputs @ ..] = &options.operands[..] else { return Err(options.misuse("a table is needed")) };
    if inputs.is_empty() {
        return Err(options.misuse("an input folder is needed"));
    }
    let mut job = driver.job(loader::JOB);
    inputs.iter().for_each(|input| _ = job.add_input(*input));
    if !job.is_set("mapreduce.job.name") {
        job.set("mapreduce.job.name", "import");
    }
    let prepare = || {
        if job.is_set("hbase.import.version") {
            return Err(Error::new(
                "hbase.import.version is not supported: only exports of HBase 0.96 and later are read",
            ));
        }
        let rename = |pair: &String| match pair.split(':').collect::<Vec<_>>()[..] {
            [old, new] => Ok((old.into(), new.into())),
            _ => Err(Error::new(format!("{RENAMES} has `{pair}`; it must be OLD:NEW,..."))),
        };
        let renames = job.get_list(RENAMES)?.iter().map(rename).collect::<Result<_>>()?;
        let load = Load { output: job.get("import.bulk.output")?, ..Load::new(table.parse()?) };
        Ok((load, Changes { filter: filter(&job)?, renames, horizons: Vec::new() }))
    };
    let (load, changes) = prepare().map_err(Error::refused)?;
    let columns = changes.usual_columns(&SequenceFileInputFormat::<RowKey, Row>::new(), &job);
    run(driver, &*crate::table::open(&job)?, job, Load { columns, ..load }, changes)
}

/// Loads cells that a table once had. That some have expired since is no fault of the input, so it is only noted.
pub(super) fn run(driver: &Driver, store: &dyn Store, mut job: JobConf, load: Load, changes: Changes) -> Result<()> {
    let now = Timestamp::now().as_millisecond();
    let families = load.check(store)?.into_iter().flat_map(|table| table.schema.families);
    let horizon = |family: Family| Some((family.name, now - 1000 * i64::from(family.ttl?)));
    let horizons = families.filter(|family| family.min_versions == 0).filter_map(horizon).collect();
    Changes { horizons, ..changes }.save(&mut job)?;
    let report = Load { has_tags: true, takes_expired: true, ..load }.run(driver, store, &job)?;
    if let expired @ 1.. = report.counters.get(COUNTERS, EXPIRED) {
        let note = format!("note: {expired} cell(s) are past their family's TTL, so no read will return them\n");
        driver.log(note.as_bytes());
    }
    Ok(())
}

/// The filter in the shell's language, with each argument quoted as HBase's `Import` quotes them.
fn filter(conf: &JobConf) -> Result<Option<String>> {
    let Some(class) = conf.get(FILTER)? else { return Ok(None) };
    let name = class.trim().trim_start_matches("org.apache.hadoop.hbase.filter.");
    let args = conf.get_or("import.filter.args", "")?;
    let args = args.split(',').filter(|arg| !arg.is_empty()).map(|arg| format!("'{}'", arg.replace('\'', "''")));
    let text = format!("{name}({})", args.collect::<Vec<_>>().join(", "));
    text.parse::<Filter>()
        .map_err(|cause| Error::new(cause).at(format_args!("{FILTER} and its arguments make {text}")))?;
    Ok(Some(text))
}
