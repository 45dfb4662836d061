//! Finds the paths that a pattern matches.

use howdah_conf::Uri;

use crate::error::is_absent;
use crate::pattern::{self, Step};
use crate::{Kind, Path, Resolver, Result, Status};

/// What a pattern stands for.
#[derive(Debug)]
pub struct Matches {
    /// What exists of it, sorted by path.
    pub found: Vec<Status>,
    /// The one path that the pattern names, if it has no wildcard.
    pub literal: Option<Path>,
}

impl Resolver {
    /// What `pattern` matches, sorted by path, hidden names too. It has Hadoop's `*`, `?`, `[a-z]`, `[^a]`, `{a,b}`
    /// and `\`. The working folder's own name is never taken for a pattern.
    pub fn glob(&self, pattern: &str) -> Result<Vec<Status>> {
        Ok(self.glob_where(pattern, |_| true)?.found)
    }

    /// The matches whose last name is `wanted`.
    pub fn glob_where(&self, text: &str, wanted: impl Fn(&str) -> bool) -> Result<Matches> {
        let illegal = |problem| pattern::illegal(text, problem);
        let uri = Uri::parse(text);
        let alternatives = pattern::expand(uri.path).map_err(illegal)?;
        let mut matches = Matches { found: Vec::new(), literal: None };
        for alternative in &alternatives {
            let start = self.start(if uri.scheme.is_none() && alternative.starts_with('/') { "/" } else { text })?;
            let steps = pattern::steps(alternative).map_err(illegal)?;
            if alternatives.len() == 1 {
                matches.literal = steps.iter().try_fold(start.clone(), |path, step| match step {
                    Step::Name(name) => Some(path.join(name)),
                    Step::Wildcard(_) => None,
                });
            }
            walk(start, &steps, &wanted, &mut matches.found)?;
        }
        matches.found.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(matches)
    }
}

fn walk(start: Path, steps: &[Step], wanted: &impl Fn(&str) -> bool, found: &mut Vec<Status>) -> Result<()> {
    let mut paths = vec![start];
    for (index, step) in steps.iter().enumerate() {
        match step {
            Step::Name(name) => paths.iter_mut().for_each(|path| *path = path.join(name)),
            Step::Wildcard(regex) if index + 1 == steps.len() => {
                for folder in &paths {
                    found.extend(or_nothing(folder.list_where(|name| wanted(name) && regex.is_match(name)))?);
                }
                return Ok(());
            }
            Step::Wildcard(regex) => {
                for folder in std::mem::take(&mut paths) {
                    let entries = or_nothing(folder.list_where(|name| regex.is_match(name)))?;
                    paths.extend(entries.into_iter().filter(|s| s.kind == Kind::Dir).map(|s| s.path));
                }
            }
        }
    }
    for path in paths.iter().filter(|path| wanted(path.name())) {
        found.extend(path.try_status()?);
    }
    Ok(())
}

/// Nothing matches under what is not a folder.
fn or_nothing(listing: Result<Vec<Status>>) -> Result<Vec<Status>> {
    listing.or_else(|e| if is_absent(e.kind()) { Ok(Vec::new()) } else { Err(e) })
}
