//! The rows at which a new table is split.

use std::fs::File;
use std::io::Read;

use howdah_hfile::unescape;
use howdah_store::Schema;

use super::arguments::{Options, bytes, integer, text, wrong};
use crate::bytes::without_byte_order_mark;
use crate::ruby::{MAX_STATEMENT, Value};
use crate::stop::{Result, Stop, fail};

const MAX_REGIONS: u64 = 100_000;

/// `None` if the options say nothing of splits.
pub(super) fn take(options: &mut Options, schema: &mut Schema) -> Result<Option<Vec<Vec<u8>>>> {
    let (list, file) = (options.take("SPLITS"), options.read("SPLITS_FILE", text)?);
    let points: Vec<_> = match (list, file, options.read("NUMREGIONS", integer)?, options.read("SPLITALGO", text)?) {
        (None, None, None, None) => return Ok(None),
        (Some(Value::Array(list)), None, None, None) => {
            list.items.iter().map(|point| bytes("a split point", point).map(unescape)).collect::<Result<_>>()?
        }
        (Some(other), None, None, None) => return Err(wrong("SPLITS", "an array", other)),
        (None, Some(file), None, None) => {
            schema.attributes.insert("SPLITS_FILE".into(), file.into());
            from_file(file)?
        }
        (None, None, Some(regions), Some(algorithm)) => even(regions, algorithm)?,
        _ => fail!("give one of SPLITS, SPLITS_FILE, and NUMREGIONS with SPLITALGO"),
    };
    check_regions(points.len() as u64 + 1)?;
    Ok(Some(points))
}

fn check_regions(regions: u64) -> Result<()> {
    if regions > MAX_REGIONS {
        fail!("a table may have {MAX_REGIONS} regions");
    }
    Ok(())
}

fn from_file(name: &str) -> Result<Vec<Vec<u8>>> {
    let mut content = Vec::new();
    let size = File::open(name).and_then(|file| file.take(MAX_STATEMENT as u64 + 1).read_to_end(&mut content));
    if size.map_err(|cause| Stop::new(format!("cannot read the splits file {name}: {cause}")))? > MAX_STATEMENT {
        fail!("the splits file {name} has more than {} MiB", MAX_STATEMENT >> 20);
    }
    let content = without_byte_order_mark(&content);
    let lines = content.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty());
    Ok(lines.take(MAX_REGIONS as usize).map(unescape).collect())
}

fn even(regions: u64, algorithm: &str) -> Result<Vec<Vec<u8>>> {
    let (keys, spell): (u128, fn(u64) -> Vec<u8>) = match algorithm.rsplit('$').next() {
        Some("HexStringSplit") => (1 << 32, |key| format!("{key:08x}").into()),
        Some("DecimalStringSplit") => (100_000_000, |key| format!("{key:08}").into()),
        Some("UniformSplit") => (1 << 64, |key| key.to_be_bytes().into()),
        _ => fail!("SPLITALGO {algorithm} is not supported; use HexStringSplit, DecimalStringSplit or UniformSplit"),
    };
    if regions < 2 {
        fail!("NUMREGIONS must be at least 2");
    }
    check_regions(regions)?;
    let step = (keys / u128::from(regions)) as u64;
    Ok((1..regions).map(|index| spell(index * step)).collect())
}
