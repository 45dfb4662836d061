//! The command lines of HBase's tools, in which options and operands come in any order.

use std::fmt::Display;
use std::str::FromStr;

use howdah_mapreduce::{Error, Result};

/// A command line that has been taken apart.
pub struct Options<'a> {
    usage: &'static str,
    given: Vec<(&'a str, &'a str)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Options<'a> {
    /// Each of `known` is a name, with `=` after it if it takes a value. An option may have one dash or two.
    pub fn parse(args: &'a [String], known: &[&str], usage: &'static str) -> Result<Self> {
        let mut options = Self { usage, given: Vec::new(), operands: Vec::new() };
        let mut args = args.iter().map(String::as_str);
        while let Some(arg) = args.next() {
            let option = arg.trim_start_matches('-');
            if option == arg || arg == "-" {
                options.operands.push(arg);
                continue;
            }
            let (name, attached) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
            let value = match (name, attached) {
                ("", _) => break,
                ("h" | "help", _) => return Err(Error::usage(usage)),
                _ if known.iter().any(|known| known.strip_suffix('=') == Some(name)) => {
                    attached.or_else(|| args.next()).ok_or_else(|| options.misuse(format!("--{name} needs a value")))?
                }
                (_, None) if known.contains(&name) => "",
                _ if known.contains(&name) => return Err(options.misuse(format!("--{name} takes no value"))),
                _ if arg.starts_with("-D") => {
                    return Err(options.misuse(format!("-{name} is a generic option, and must come first")));
                }
                _ => return Err(options.misuse(format!("there is no option --{name}"))),
            };
            options.given.push((name, value));
        }
        options.operands.extend(args);
        Ok(options)
    }

    /// An option's last value.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.given.iter().rfind(|(given, _)| *given == name).map(|&(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.get(name).map(|text| self.read_number(&format!("--{name}"), text)).transpose()
    }

    pub fn read_number<T: FromStr>(&self, what: &str, text: &str) -> Result<T> {
        text.parse().map_err(|_| self.misuse(format!("{what} must be a whole number, not `{text}`")))
    }

    pub fn misuse(&self, problem: impl Display) -> Error {
        Error::usage(format!("{problem}\n{}", self.usage))
    }
}
