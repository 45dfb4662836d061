//! What small commands print.

use std::io::{self, Write};
use std::process::ExitCode;

use howdah_mapreduce::Result;

/// Prints the whole answer of a command that has succeeded. A reader that has left, such as `head`, is no error.
pub fn print(text: &str) -> Result<ExitCode> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Tells the user something on standard error.
pub fn warn(text: &str) {
    // There is nowhere to report that standard error is closed.
    let _ = writeln!(io::stderr(), "warning: {text}");
}
