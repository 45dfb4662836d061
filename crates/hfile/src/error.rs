//! What can go wrong with a file.

use std::io;

/// The result of reading or writing an HFile.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, sorted by what the caller should do next.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The disk failed. The same call may work later.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file's bytes are not those of a whole HFile.
    #[error("{file} is damaged or is not an HFile: {cause}")]
    #[allow(missing_docs)]
    Damaged { file: String, cause: String },
    /// The file says that it uses a part of the format that is not read here.
    #[error("cannot read {file}: {cause}")]
    #[allow(missing_docs)]
    Unsupported { file: String, cause: String },
    /// The writer was given a cell or an option that it cannot write.
    #[error("cannot write an HFile: {0}")]
    Refused(String),
}

impl Error {
    /// Whether the file's bytes are at fault, and not the disk or the caller. That covers an unsupported file, since a
    /// changed byte in the trailer can make one.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Damaged { .. } | Self::Unsupported { .. })
    }
}

impl From<howdah_fs::Error> for Error {
    fn from(error: howdah_fs::Error) -> Self {
        Self::Io(error.into())
    }
}
