//! The attributes that the configuration gives to new files and folders.

use howdah_conf::{Configuration, hadoop_user_name, user_name};

use super::record::Record;
use crate::Result;

pub(super) const BLOCK_SIZE: u64 = 128 << 20;
pub(super) const GROUP: &str = "supergroup";
/// Howdah keeps one copy, whatever is asked for.
pub(super) const REPLICATION: u16 = 1;
const UMASK: u32 = 0o022;

/// The mode of what has no record of one.
pub(super) fn default_mode(is_dir: bool) -> u32 {
    full_mode(is_dir) & !UMASK
}

fn full_mode(is_dir: bool) -> u32 {
    if is_dir { 0o777 } else { 0o666 }
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    umask: u32,
    replication: u16,
    block_size: u64,
}

impl Settings {
    pub(crate) fn new(conf: &Configuration) -> Result<Self> {
        let key = "fs.permissions.umask-mode";
        let umask = match conf.get(key)? {
            Some(text) => parse_umask(text.trim()).ok_or_else(|| conf.invalid(key, "like 022 or u=rwx,g=rx,o="))?,
            None => UMASK,
        };
        let key = "dfs.replication";
        let replication = match if conf.is_set(key) { conf.get_int(key, REPLICATION)? } else { REPLICATION } {
            0 => return Err(conf.invalid(key, "more than zero").into()),
            copies => copies,
        };
        let block_size = match conf.get_size("dfs.blocksize")? {
            Some(0) => return Err(conf.invalid("dfs.blocksize", "more than zero").into()),
            size => size.unwrap_or(BLOCK_SIZE),
        };
        Ok(Self { umask, replication, block_size })
    }

    /// What must be recorded of a new file or folder, apart from its group: only what differs from the defaults.
    pub(super) fn record(&self, is_dir: bool) -> Record {
        Record {
            owner: Some(hadoop_user_name()).filter(|name| *name != user_name()),
            group: None,
            mode: Some(full_mode(is_dir) & !self.umask).filter(|&mode| mode != default_mode(is_dir)),
            replication: Some(self.replication).filter(|&copies| !is_dir && copies != REPLICATION),
            block_size: Some(self.block_size).filter(|&size| !is_dir && size != BLOCK_SIZE),
        }
    }
}

/// In octal it gives the bits to clear, and in symbols the bits to keep.
fn parse_umask(text: &str) -> Option<u32> {
    if let Ok(mask) = u32::from_str_radix(text, 8) {
        return (mask <= 0o777).then_some(mask);
    }
    let bits = |letters: &str, table: &[(char, u32)]| {
        letters.chars().try_fold(0, |bits, c| Some(bits | table.iter().find(|(letter, _)| *letter == c)?.1))
    };
    text.split(',').try_fold(0o777, |mask, clause| {
        let (who, allowed) = clause.trim().split_once('=')?;
        let who = bits(who, &[('u', 0o700), ('g', 0o070), ('o', 0o007), ('a', 0o777)])?;
        Some(mask & !(who & bits(allowed, &[('r', 0o444), ('w', 0o222), ('x', 0o111)])?))
    })
}
