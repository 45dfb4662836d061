//! Where the sources of a copy or move go.

use howdah_fs::Resolver;

use crate::fault::{Fault, Outcome};
use crate::item::{Item, is_within, qualified};

/// The last argument of a command that copies or moves.
pub(crate) struct Destination(pub(crate) Item);

impl Destination {
    /// Takes it off the end of `args`. With only one argument it is the user's folder. A glob must match once.
    pub(crate) fn remote<'a>(files: &Resolver, args: &'a [String]) -> Outcome<(Self, &'a [String])> {
        let (pattern, sources) = split(args);
        let mut matches = Item::glob(files, pattern)?;
        match (matches.pop(), matches.is_empty()) {
            (Some(item), true) => Ok((Self(item), sources)),
            (Some(_), false) => Err(Fault::at(pattern, "Too many matches")),
            (None, _) => Err(Fault::not_found(pattern)),
        }
    }

    /// The same for a path on the local disk, which by default is the working folder.
    pub(crate) fn local<'a>(files: &Resolver, args: &'a [String]) -> Outcome<(Self, &'a [String])> {
        let (text, sources) = split(args);
        Ok((Self(Item::local(files, text)?), sources))
    }

    /// Fails unless it can take so many sources.
    pub(crate) fn check(&self, sources: usize, may_overwrite: bool) -> Outcome {
        let item = &self.0;
        match item.found {
            _ if item.is_dir() => Ok(()),
            None if sources > 1 => Err(Fault::not_found(item)),
            Some(_) if sources > 1 => Err(Fault::not_dir(item)),
            None => item.require_folder(),
            Some(_) if may_overwrite => Ok(()),
            Some(_) => Err(Fault::exists(item)),
        }
    }

    /// Whether sources go into it under their own names.
    pub(crate) fn is_folder(&self) -> bool {
        self.0.is_dir() || self.0.is_written_as_dir()
    }

    /// The path that `source`, which must exist, will have.
    pub(crate) fn target(&self, source: &Item) -> Outcome<Item> {
        source.status()?;
        let target = if self.is_folder() { self.0.child(source.path.name())? } else { self.0.clone() };
        if source.is_dir() {
            refuse_nesting(source, &target)?;
        }
        Ok(target)
    }
}

/// Fails if `target` is `source` or lies under it.
pub(crate) fn refuse_nesting(source: &Item, target: &Item) -> Outcome {
    match is_within(&target.path, &source.path) {
        false => Ok(()),
        true if !is_within(&source.path, &target.path) => {
            Err(Fault::between(source, target, "is a subdirectory of itself"))
        }
        true => Err(Fault::between(source, qualified(&target.path), "are identical")),
    }
}

fn split(args: &[String]) -> (&str, &[String]) {
    match args {
        [sources @ .., last] if !sources.is_empty() => (last, sources),
        _ => (".", args),
    }
}
