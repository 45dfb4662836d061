//! A file for each record.

use std::io::ErrorKind;

use howdah_fs::Path;

use super::{Encoder, Framing, Layout, OutputFormat};
use crate::{Bytes, Error, JobConf, Result, Text};

/// Writes each value as a file in the output folder, named by its key. There are no part files.
pub struct WholeFileOutputFormat;

impl OutputFormat<Text, Bytes> for WholeFileOutputFormat {
    fn layout(&self, _: &JobConf) -> Result<Layout<Text, Bytes>> {
        let framing = Framing { is_lazy: true, ..Framing::default() };
        Ok(Layout { framing, encoder: Box::new(|folder| Box::new(Files(folder.clone()))) })
    }
}

struct Files(Path);

impl Encoder<Text, Bytes> for Files {
    fn encode(&mut self, key: &[u8], value: &[u8], _: &mut Vec<u8>) -> Result<()> {
        let is_plain = |name: &&str| !(name.is_empty() || name.starts_with(['.', '_']) || name.contains(['/', '\0']));
        let Some(name) = str::from_utf8(key).ok().filter(is_plain) else {
            let rule = "a key must be a file's name in UTF-8, with no `/`, and must not start with `.` or `_`";
            return Err(Error::new(rule).showing("key", key));
        };
        self.0.join(name).write(value).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Error::new("two records have one file name; make the keys unique").showing("key", key)
            }
            _ => error.into(),
        })
    }
}
