//! Where lines come from.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;
use std::rc::Rc;

use crate::Connection;
use crate::ruby::MAX_STATEMENT;
use crate::stop::{Result, fail};
use crate::terminal::Terminal;

/// The shell's standard input.
pub struct Input<'a>(Source<'a>);

enum Source<'a> {
    Stream(Box<dyn BufRead + 'a>),
    Terminal(Box<Terminal>),
}

impl<'a> Input<'a> {
    /// A file or a pipe. Its lines are echoed after the prompt, as HBase's shell does.
    pub fn stream(lines: impl BufRead + 'a) -> Self {
        Self(Source::Stream(Box::new(lines)))
    }

    /// The process's terminal, with editing, completion, and a history that is kept in this file.
    pub fn terminal(history: PathBuf) -> io::Result<Self> {
        Ok(Self(Source::Terminal(Terminal::new(history)?.into())))
    }

    pub(crate) fn as_terminal(&mut self) -> Option<&mut Terminal> {
        match &mut self.0 {
            Source::Stream(_) => None,
            Source::Terminal(terminal) => Some(terminal),
        }
    }

    pub(crate) fn complete_from(&mut self, connection: &Rc<Connection>) {
        if let Some(terminal) = self.as_terminal() {
            terminal.complete_from(connection.clone());
        }
    }

    /// The next line, without its end. One that is too long for a statement is cut just past that limit.
    pub(crate) fn line(&mut self, prompt: &str) -> Result<Option<Vec<u8>>> {
        let stream = match &mut self.0 {
            Source::Stream(stream) => stream,
            Source::Terminal(terminal) => return Ok(terminal.line(prompt)?.map(String::into_bytes)),
        };
        let mut line = Vec::new();
        if stream.by_ref().take(MAX_STATEMENT as u64 + 2).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let is_last = line.pop_if(|byte| *byte == b'\n').is_none();
        line.pop_if(|byte| *byte == b'\r');
        // As one line, all that follows a comment would silently be part of it.
        if is_last && line.contains(&b'\r') {
            fail!("the input's lines end in CR alone; save it with LF or CRLF");
        }
        Ok(Some(line))
    }
}
