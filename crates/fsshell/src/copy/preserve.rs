//! The attributes that `-p` carries over.

use howdah_fs::{Change, Path, Status};

use crate::fault::{Fault, Outcome};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Preserve {
    times: bool,
    ownership: bool,
    mode: bool,
}

impl Preserve {
    /// Reads the letters after `-p`. None means all.
    pub(crate) fn parse(letters: &str) -> Outcome<Self> {
        if let Some(odd) = letters.chars().find(|letter| !"topax".contains(letter.to_ascii_lowercase())) {
            return Err(Fault::Usage(format!("No attribute for {odd}")));
        }
        // There are no ACLs or user attributes to lose, so `a` comes to the mode and `x` to nothing.
        let has = |any: &str| letters.is_empty() || letters.to_ascii_lowercase().contains(|c| any.contains(c));
        Ok(Self { times: has("t"), ownership: has("o"), mode: has("pa") })
    }

    pub(super) fn apply(self, source: &Status, copy: &Path) -> Outcome {
        if self == Self::default() {
            return Ok(());
        }
        let attributes = source.path.attributes()?;
        if self.ownership {
            let change = Change { owner: Some(attributes.owner), group: Some(attributes.group), ..Change::default() };
            match copy.change(&change) {
                // As with cp(1), a local copy stays the user's if it cannot be given away.
                Err(_) if copy.prefix() == "file:" => {}
                result => result?,
            }
        }
        Ok(copy.change(&Change {
            mode: self.mode.then_some(attributes.mode),
            modified: self.times.then_some(source.modified),
            accessed: self.times.then_some(attributes.accessed),
            ..Change::default()
        })?)
    }
}
