//! A command's own options. They come before its paths, one to an argument.

use std::ops::{Bound, RangeBounds};

use crate::fault::{Fault, Outcome};

pub(crate) struct Options<'a> {
    given: Vec<(&'a str, &'a str)>,
    /// The arguments after the options.
    pub(crate) rest: &'a [String],
}

impl<'a> Options<'a> {
    /// Reads options, and checks the `count` of the other arguments.
    ///
    /// `known` has the options' names between spaces. A `=` after one means that it takes a value, and a `!` that
    /// Hadoop has it and Howdah does not. A `*` lets the first unknown option begin the other arguments.
    pub(crate) fn parse(mut args: &'a [String], known: &str, count: impl RangeBounds<usize>) -> Outcome<Self> {
        let mut given = Vec::new();
        while let Some((arg, mut rest)) = args.split_first()
            && let Some(name) = arg.strip_prefix('-').filter(|name| !name.is_empty())
        {
            let entry = known.split(' ').find(|entry| *entry != "*" && entry.trim_end_matches(['=', '!']) == name);
            match entry {
                _ if name == "-" => {
                    args = rest;
                    break;
                }
                Some(entry) if entry.ends_with('!') => {
                    return Err(Fault::Usage(format!("The option {arg} is not supported")));
                }
                Some(entry) if entry.ends_with('=') => {
                    given.push((name, rest.split_off_first().map_or("", String::as_str)));
                }
                Some(_) => given.push((name, "")),
                None if known.ends_with('*') => break,
                None => return Err(Fault::Usage(format!("Illegal option {arg}"))),
            }
            args = rest;
        }
        check_count(args, count)?;
        Ok(Self { given, rest: args })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    pub(crate) fn value(&self, name: &str) -> Option<&'a str> {
        self.given.iter().rev().find(|(given, _)| *given == name).map(|(_, value)| *value)
    }

    /// The other arguments, or `default` if there are none.
    pub(crate) fn rest_or(&self, default: &str) -> Vec<String> {
        if self.rest.is_empty() { vec![default.to_owned()] } else { self.rest.to_vec() }
    }
}

pub(crate) fn check_count(args: &[String], count: impl RangeBounds<usize>) -> Outcome {
    let (problem, expected) = match (count.start_bound(), count.end_bound()) {
        (Bound::Included(least), _) if args.len() < *least => ("Not enough", least),
        (_, Bound::Included(most)) if args.len() > *most => ("Too many", most),
        _ => return Ok(()),
    };
    Err(Fault::Usage(format!("{problem} arguments: expected {expected} but got {}", args.len())))
}

/// Java's complaint about a number.
pub(crate) fn not_a_number(text: &str) -> Fault {
    Fault::Usage(format!("For input string: \"{text}\""))
}
