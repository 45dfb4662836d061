//! The transcripts kept in `answers/`.

use std::fs;
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::Transcript;

/// A case's right transcript.
pub struct Answer {
    /// `NAME.txt`, recorded from the real system.
    pub real: PathBuf,
}

impl Answer {
    pub fn named(name: &str) -> Self {
        Self { real: Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../conformance/answers/{name}.txt")) }
    }

    /// Howdah must give the real system's transcript, or `NAME.howdah.txt` where it differs on purpose.
    pub fn check_howdah(&self, found: &Transcript) {
        let own = self.real.with_extension("howdah.txt");
        Self::compare(if own.exists() { &own } else { &self.real }, "Howdah", found);
    }

    /// Fails with the difference, unless the file at `path` holds what `system` gave.
    pub fn compare(path: &Path, system: &str, found: &Transcript) {
        let name = path.display().to_string();
        let right = fs::read_to_string(path)
            .unwrap_or_else(|error| panic!("{name}: {error}; `conformance/run --record` records a new case"));
        assert!(
            right == found.text,
            "{system} differs from the answer:\n{}\nIts commands wrote:\n{}",
            TextDiff::from_lines(&right, &found.text).unified_diff().header(&name, system),
            found.log,
        );
    }
}
