//! Everything that the shell prints goes through here, so no stored byte can steer a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use howdah_hfile::Escaped;

pub(crate) struct Printer<'a> {
    out: BufWriter<Box<dyn Write + 'a>>,
    /// The terminal's, if the output goes to one.
    pub width: Option<usize>,
    is_within_line: bool,
}

impl<'a> Printer<'a> {
    pub fn new(out: impl Write + 'a) -> Self {
        Self { out: BufWriter::with_capacity(64 << 10, Box::new(out)), width: None, is_within_line: false }
    }

    /// Prints text, with `\xNN` for what is not UTF-8 and for each control character but the tab and the line feed.
    pub fn write(&mut self, text: &[u8]) -> io::Result<()> {
        self.is_within_line = text.last().map_or(self.is_within_line, |&last| last != b'\n');
        let is_plain = text.iter().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~' | b'\n'));
        if is_plain {
            return self.out.write_all(text);
        }
        for chunk in text.utf8_chunks() {
            self.out.write_all(escape_controls(chunk.valid(), "\t\n").as_bytes())?;
            write!(self.out, "{}", Escaped(chunk.invalid()))?;
        }
        Ok(())
    }

    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        self.write(format!("{text}\n").as_bytes())
    }

    /// Ends a line that `print` left open.
    pub fn end_line(&mut self) -> io::Result<()> {
        if self.is_within_line { self.write(b"\n") } else { Ok(()) }
    }

    pub fn heading(&mut self, left: &str, right: &str) -> io::Result<()> {
        let width = self.width.map_or(0, |width| width / 4);
        self.line(format_args!("{left:width$}  {right}"))
    }

    /// On a terminal the left column takes a quarter of the width, and both wrap.
    pub fn columns(&mut self, left: &str, right: &str) -> io::Result<()> {
        let Some(width) = self.width.filter(|&width| width >= 8) else {
            return [" ", left, " ", right, "\n"].iter().try_for_each(|part| self.write(part.as_bytes()));
        };
        let (left, right, quarter) = (escape_controls(left, ""), escape_controls(right, ""), width / 4);
        let (mut left, mut right) = (left.chars().peekable(), right.chars().peekable());
        while left.peek().or(right.peek()).is_some() {
            let first: String = left.by_ref().take(quarter).collect();
            let second: String = right.by_ref().take(width - quarter - 2).collect();
            self.line(format_args!(" {first:quarter$} {second}"))?;
        }
        self.flush()
    }

    pub fn footer(&mut self, rows: impl Display) -> io::Result<()> {
        self.line(format_args!("{rows} row(s)"))
    }

    /// A heading, a name on each line, and their number.
    pub fn listing(&mut self, heading: &str, names: &[String]) -> io::Result<()> {
        self.line(heading)?;
        names.iter().try_for_each(|name| self.line(name))?;
        self.footer(names.len())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn escape_controls(text: &str, kept: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && !kept.contains(c) {
            safe += &Escaped(c.to_string().as_bytes()).to_string();
        } else {
            safe.push(c);
        }
    }
    safe
}
