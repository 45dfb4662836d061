//! The functions that Ruby offers everywhere.

use super::format::format;
use crate::ruby::Value::{self, Bool, Class, Float, Integer, Nil, Range, String};
use crate::ruby::{Host, library::java};
use crate::stop::{Result, Stop};

/// Calls one of them, or else the host's command.
pub(in crate::ruby) fn function(host: &mut impl Host, name: &str, arguments: &[Value]) -> Result<Value> {
    Ok(match (name, arguments) {
        ("puts", []) => host.print(b"\n").map(|()| Nil)?,
        ("puts", _) => {
            for mut line in Value::flatten(arguments).into_iter().map(Value::to_bytes) {
                line.extend((!line.ends_with(b"\n")).then_some(b'\n'));
                host.print(&line)?;
            }
            Nil
        }
        ("print", _) => arguments.iter().try_for_each(|value| host.print(&value.to_bytes())).map(|()| Nil)?,
        ("p", [value]) => host.print((value.inspect() + "\n").as_bytes()).map(|()| value.clone())?,
        ("sprintf" | "format", [String(template), values @ ..]) => format(template, values)?,
        ("printf", [String(template), values @ ..]) => {
            host.print(&format(template, values)?.to_bytes()).map(|()| Nil)?
        }
        ("rand", []) => Float(fastrand::f64()),
        ("rand", &[Integer(bound @ 1..)]) => Integer(fastrand::i64(0..bound)),
        ("rand", [Range(range)]) if let (Integer(first), Integer(last), is_exclusive) = **range => match is_exclusive {
            true if first < last => Integer(fastrand::i64(first..last)),
            false if first <= last => Integer(fastrand::i64(first..=last)),
            _ => Nil,
        },
        // The classes that exist need no import, and the others are refused where they are used.
        ("import" | "java_import" | "include", [Class(_) | String(_)]) => Nil,
        ("require", [String(library)]) if matches!(&library[..], b"java" | b"time" | b"date") => Bool(false),
        ("exit" | "quit", [] | [Bool(true)]) => return Err(Stop::Exit(0)),
        ("exit" | "quit", [Bool(false)]) => return Err(Stop::Exit(1)),
        ("exit" | "quit", &[Integer(status)]) => return Err(Stop::Exit(status as u8)),
        (_, []) if java::PACKAGES.contains(&name) => Class(name.into()),
        ("p" | "sprintf" | "format" | "printf" | "rand" | "require" | "exit" | "quit", _) => {
            return Err(super::unsupported(&Class("Kernel".into()), name, arguments));
        }
        _ => host.command(name, arguments)?,
    })
}
