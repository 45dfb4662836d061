//! `${name}` in values.
//!
//! The leftmost innermost reference is replaced, again and again. A name is an environment variable
//! (`env.NAME`, `env.NAME-default` if unset, `env.NAME:-default` if unset or empty), else one of Java's system
//! properties, else a key. Expansion stops at the first unknown name, and leaves the rest as it is.

use std::env;
use std::ops::Range;

use crate::configuration::Origin;
use crate::{Configuration, Result};

/// Hadoop gives up at this many replacements in one value, whether they are nested or side by side.
const MAX_REPLACEMENTS: usize = 20;

impl Configuration {
    /// The value of `key` with its `${}` references expanded, or `None` if it has no value.
    pub fn get(&self, key: &str) -> Result<Option<String>> {
        let Some(entry) = self.entry(key) else { return Ok(None) };
        let mut text = entry.value.clone();
        if entry.origin == Origin::Literal {
            return Ok(Some(text));
        }
        // Text before this offset is settled, because it ends with a literal value.
        let mut settled = 0;
        for _ in 0..MAX_REPLACEMENTS {
            let Some(reference) = find_reference(&text, settled) else { return Ok(Some(text)) };
            let name = &text[reference.start + 2..reference.end - 1];
            let Some((value, is_literal)) = self.look_up(name) else { return Ok(Some(text)) };
            if is_literal {
                settled = reference.start + value.len();
            } else if value.contains(&text[reference.clone()]) {
                return Ok(Some(entry.value.clone()));
            }
            text.replace_range(reference, &value);
        }
        Err(self.invalid(key, format!("free of cycles, with fewer than {MAX_REPLACEMENTS} ${{}} replacements")))
    }

    /// What `${name}` stands for, and whether that is literal.
    fn look_up(&self, name: &str) -> Option<(String, bool)> {
        match name.strip_prefix("env.").map_or_else(|| system_property(name), environment) {
            Some(value) => Some((value, false)),
            None => self.entry(name).map(|entry| (entry.value.clone(), entry.origin == Origin::Literal)),
        }
    }
}

/// The first `${name}` at or after `from` whose name is not empty and holds no `$` or space.
fn find_reference(text: &str, from: usize) -> Option<Range<usize>> {
    text[from..].match_indices("${").find_map(|(offset, _)| {
        let name = from + offset + 2;
        let end = name + text[name..].find(['}', '$', ' '])?;
        (end > name && text[end..].starts_with('}')).then_some(name - 2..end + 1)
    })
}

fn environment(reference: &str) -> Option<String> {
    let read = |name: &str| env::var_os(name).map(|value| value.to_string_lossy().into_owned());
    let Some((name, default)) = reference.split_once('-') else { return read(reference) };
    let value = match name.strip_suffix(':') {
        Some(name) => read(name).filter(|value| !value.is_empty()),
        None => read(name),
    };
    Some(value.unwrap_or_else(|| default.to_owned()))
}

/// The Java system properties that have a meaning without Java.
fn system_property(name: &str) -> Option<String> {
    let path = match name {
        "user.name" => return Some(user_name()),
        "file.separator" => return Some("/".into()),
        "path.separator" => return Some(":".into()),
        "line.separator" => return Some("\n".into()),
        "user.home" => env::home_dir()?,
        "user.dir" => env::current_dir().ok()?,
        "java.io.tmpdir" => env::temp_dir(),
        _ => return None,
    };
    Some(path.to_string_lossy().into_owned())
}

/// The login name of this process's user, or the user's number if it has no name, as in many containers.
pub fn user_name() -> String {
    match uzers::get_current_username() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => uzers::get_current_uid().to_string(),
    }
}

/// Who this process is to HDFS: `HADOOP_USER_NAME`, or else [`user_name`].
pub fn hadoop_user_name() -> String {
    env::var("HADOOP_USER_NAME").ok().filter(|name| !name.is_empty()).unwrap_or_else(user_name)
}
