//! Small files that are written whole: the catalog and the manifests.
//!
//! ```text
//! howdah KIND VERSION CRC32C-OF-THE-REST\n
//! JSON
//! ```

use howdah_fs::Path;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

const VERSION: &str = "1";

/// What is written under this name is not yet a document.
pub const DRAFT: &str = "draft";

/// Puts a synced document at `path` in one step. The caller holds the folder's lock, and then syncs the folder.
pub fn write(path: &Path, kind: &str, value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(value).map_err(|cause| Error::Invalid(cause.to_string()))?;
    let draft = path.join("..").join(DRAFT);
    draft.delete_all()?;
    draft
        .write(format!("howdah {kind} {VERSION} {:08x}\n{json}", crc_fast::crc32_iscsi(json.as_bytes())).as_bytes())?;
    Ok(draft.replace(path)?)
}

pub fn read<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<T> {
    let bytes = path.read()?;
    let (header, json) = str::from_utf8(&bytes).ok().and_then(|text| text.split_once('\n')).unwrap_or_default();
    match header.strip_prefix(&format!("howdah {kind} ")).and_then(|rest| rest.split_once(' ')) {
        Some((VERSION, sum)) if sum == format!("{:08x}", crc_fast::crc32_iscsi(json.as_bytes())) => {
            serde_json::from_str(json).map_err(|cause| Error::damaged(path, cause))
        }
        Some((VERSION, _)) => Err(Error::damaged(path, "its checksum is wrong")),
        Some((version, _)) => Err(Error::later_version(path, version)),
        None => Err(Error::damaged(path, format_args!("it does not begin as a {kind} does"))),
    }
}
