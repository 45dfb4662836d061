//! A command's standard input, output and error.

use std::io::{self, BufRead, Write};

/// What a command reads and writes besides files.
pub struct Streams<'a> {
    /// Data for `-put -`, and answers to questions.
    pub input: &'a mut dyn BufRead,
    /// Results. It is flushed before each message and when a command ends, so it may be buffered.
    pub output: &'a mut dyn Write,
    /// Messages and questions.
    pub errors: &'a mut dyn Write,
}

impl Streams<'_> {
    /// Asks until it gets a yes or a no. The end of the input is a no.
    pub fn confirm(&mut self, question: &str) -> io::Result<bool> {
        self.output.flush()?;
        loop {
            write!(self.errors, "{question} (Y or N) ")?;
            let mut answer = String::new();
            let has_ended = io::Read::take(&mut self.input, 1024).read_line(&mut answer)? == 0;
            match answer.trim().to_ascii_lowercase().as_str() {
                "y" | "yes" => return Ok(true),
                "n" | "no" => return Ok(false),
                _ if has_ended => return writeln!(self.errors).map(|()| false),
                _ => writeln!(self.errors, "Invalid input: {}", answer.trim())?,
            }
        }
    }
}
