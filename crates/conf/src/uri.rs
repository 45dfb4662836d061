//! Hadoop's way of writing a place: `scheme://authority/path`, with nothing escaped.

use crate::{Configuration, Result};

/// The parts of a path as a user writes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Uri<'a> {
    /// The scheme, if there is one.
    pub scheme: Option<&'a str>,
    /// The host and port, or nothing.
    pub authority: &'a str,
    /// The rest. After a scheme it starts with `/`.
    pub path: &'a str,
}

impl<'a> Uri<'a> {
    /// Splits `text`. A colon ends a scheme only before a `/`, so `at-12:00.log` is a plain name.
    pub fn parse(text: &'a str) -> Self {
        let Some((scheme, rest)) = text.split_once(':').filter(|(s, rest)| is_scheme(s) && rest.starts_with('/'))
        else {
            return Self { scheme: None, authority: "", path: text };
        };
        let (authority, path) = match rest.strip_prefix("//") {
            Some(rest) => rest.find('/').map_or((rest, "/"), |slash| rest.split_at(slash)),
            None => ("", rest),
        };
        Self { scheme: Some(scheme), authority, path }
    }

    /// Whether this is a `file:` URI with no host.
    pub fn is_local(&self) -> bool {
        self.scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case("file")) && self.authority.is_empty()
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

/// A file system's URI from its oldest spellings too: `local`, and a bare `host:port`.
pub(crate) fn file_system_uri(name: &str) -> String {
    match name.trim() {
        "local" => "file:///".to_owned(),
        name if !name.contains('/') => format!("hdfs://{name}"),
        name => name.to_owned(),
    }
}

impl Configuration {
    /// `fs.defaultFS`, the file system of paths that name none, as a URI with a scheme.
    pub fn default_fs(&self) -> Result<String> {
        let name = self.get_or("fs.defaultFS", "file:///")?;
        let uri = file_system_uri(&name);
        if name.trim().is_empty() || Uri::parse(&uri).scheme.is_none() {
            return Err(self.invalid("fs.defaultFS", "a URI such as file:/// or hdfs://host:8020"));
        }
        Ok(uri)
    }
}
