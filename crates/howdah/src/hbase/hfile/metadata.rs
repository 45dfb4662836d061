//! What `-m` and `-b` print: HBase's lines, less those about its own memory and classes.

use std::io::Write;

use howdah_fs::Path;
use howdah_hfile::{BlockId, Bloom, Escaped, Key, Reader};

use super::Stop;

pub fn print(out: &mut impl Write, path: &Path, reader: &Reader) -> Result<(), Stop> {
    let (trailer, (major, minor)) = (reader.trailer(), reader.version());
    let optional = |key: Option<Key>| key.map_or("Optional.empty".into(), |key| format!("Optional[{key}/seqid=0]"));
    let info = |name: &str| reader.info().get(name).map_or("0".into(), |value| describe(name.as_bytes(), value));
    let general = [
        ("compression", reader.compression().to_string().to_lowercase()),
        ("firstKey", optional(reader.first_key())),
        ("lastKey", optional(reader.last_key())),
        ("avgKeyLen", info("hfile.AVG_KEY_LEN")),
        ("avgValueLen", info("hfile.AVG_VALUE_LEN")),
        ("entries", trailer.cells.to_string()),
        ("length", reader.summary().len.to_string()),
    ];
    let fields = [
        ("fileinfoOffset", trailer.file_info_offset.to_string()),
        ("loadOnOpenDataOffset", trailer.root_offset.to_string()),
        ("dataIndexCount", trailer.root_entries.to_string()),
        ("metaIndexCount", trailer.meta_blocks.to_string()),
        ("totalUncomressedBytes", trailer.plain_size.to_string()), // HBase's spelling.
        ("entryCount", trailer.cells.to_string()),
        ("compressionCodec", reader.compression().to_string()),
        ("uncompressedDataIndexSize", trailer.index_size.to_string()),
        ("numDataIndexLevels", trailer.index_levels.to_string()),
        ("firstDataBlockOffset", trailer.first_block_offset.cast_signed().to_string()),
        ("lastDataBlockOffset", trailer.last_block_offset.cast_signed().to_string()),
        ("comparatorClassName", Escaped(trailer.comparator.as_bytes()).to_string()),
        ("encryptionKey", "NONE".into()),
        ("majorVersion", major.to_string()),
        ("minorVersion", minor.to_string()),
    ];
    for (heading, fields) in [(format!("reader={path},"), &general[..]), ("Trailer:".into(), &fields)] {
        let lines: Vec<_> = fields.iter().map(|(name, value)| format!("    {name}={value}")).collect();
        writeln!(out, "{heading}\n{}", lines.join(",\n"))?;
    }

    writeln!(out, "Fileinfo:")?;
    for (name, value) in reader.info().iter() {
        writeln!(out, "    {} = {}", Escaped(name), describe(name, value))?;
    }
    let blocks = all_blocks(reader)?;
    let middle = blocks.get(blocks.len().saturating_sub(1) / 2).map(|&block| reader.index_key(block)).transpose()?;
    writeln!(out, "Mid-key: {}", optional(middle))?;
    match reader.bloom() {
        Bloom::None => writeln!(out, "Bloom filter:\n    Not present")?,
        kind => writeln!(out, "Bloom filter:\n    Type: {kind}")?,
    }
    Ok(())
}

pub fn print_index(out: &mut impl Write, reader: &Reader) -> Result<(), Stop> {
    let blocks = all_blocks(reader)?;
    writeln!(out, "Block Index:\nsize={}", blocks.len())?;
    for block in blocks {
        let key = reader.index_key(block)?;
        writeln!(out, "key={key}/vlen=0/mvcc=0\n  offset={}, dataSize={}", block.offset(), block.size())?;
    }
    Ok(writeln!(out)?)
}

fn all_blocks(reader: &Reader) -> howdah_hfile::Result<Vec<BlockId>> {
    let (mut blocks, mut next) = (Vec::new(), reader.first_block()?);
    while let Some(block) = next {
        blocks.push(block);
        next = reader.next_block(block)?;
    }
    Ok(blocks)
}

/// A value of the file info, in the form that its name calls for.
fn describe(name: &[u8], value: &[u8]) -> String {
    let long = |bytes: &[u8]| bytes.try_into().ok().map(i64::from_be_bytes);
    let text = match name.strip_prefix(b"hfile.").unwrap_or(name) {
        b"BULKLOAD_TIMESTAMP"
        | b"CREATE_TIME_TS"
        | b"DELETE_FAMILY_COUNT"
        | b"EARLIEST_PUT_TS"
        | b"MAX_MEMSTORE_TS_KEY"
        | b"MAX_SEQ_ID_KEY" => long(value).map(|number| number.to_string()),
        b"AVG_KEY_LEN" | b"AVG_VALUE_LEN" | b"KEY_VALUE_VERSION" | b"MAX_TAGS_LEN" => {
            value.try_into().ok().map(|bytes| i32::from_be_bytes(bytes).to_string())
        }
        b"EXCLUDE_FROM_MINOR_COMPACTION" | b"HISTORICAL" | b"MAJOR_COMPACTION_KEY" | b"TAGS_COMPRESSED" => {
            Some((value != [0]).to_string())
        }
        b"TIMERANGE" => value.split_at_checked(8).and_then(|(a, b)| Some(format!("{}....{}", long(a)?, long(b)?))),
        b"LASTKEY" => Key::from_flat(value).map(|key| format!("{key}/vlen=0/mvcc=0")),
        _ => None,
    };
    text.unwrap_or_else(|| Escaped(value).to_string())
}
