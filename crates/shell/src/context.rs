//! What a command works with, and what happens around each.

use std::fmt::Display;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use howdah_client::Remote;
use howdah_store::Store;

use crate::commands::{self, Arguments};
use crate::printer::Printer;
use crate::ruby::{Host, Value};
use crate::stop::{Result, Stop};
use crate::{Connection, Input};

/// How a shell behaves.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// As with `-n`: there is no banner, and the first error ends the shell with status 1.
    pub is_strict: bool,
    /// Whether a timestamp is shown as its number.
    pub shows_epoch: bool,
    /// What `whoami` answers.
    pub user: String,
    /// Set it to stop the statement that is running. The shell clears it.
    pub interrupt: Arc<AtomicBool>,
}

pub(crate) struct Context<'a> {
    pub connection: Rc<Connection>,
    pub input: Input<'a>,
    pub out: Printer<'a>,
    pub options: Options,
}

impl Context<'_> {
    pub fn store(&self) -> Result<&dyn Store> {
        Ok(self.connection.store()?)
    }

    /// `None` if the store is not a cluster.
    pub fn cluster(&self) -> Result<Option<&Remote>> {
        Ok(self.connection.opened()?.cluster.as_deref())
    }

    /// Asks a question, which the next line of standard input answers.
    pub fn confirm(&mut self, question: impl Display) -> Result<bool> {
        self.out.line(format_args!("\n{question} (y/n)?"))?;
        self.out.flush()?;
        match self.input.line("")?.unwrap_or_default().trim_ascii().to_ascii_lowercase().as_slice() {
            b"y" | b"yes" => Ok(true),
            b"n" | b"no" => Ok(false),
            _ => Err(Stop::new("nothing was changed, since the next line of input was not y or n")),
        }
    }

    pub fn report(&mut self, message: impl Display) -> io::Result<()> {
        self.out.end_line()?;
        self.out.line(format_args!("\nERROR: {message}\n"))
    }
}

impl Host for Context<'_> {
    /// As in HBase's shell, a command that fails gives nil and the statement goes on, unless the shell is strict.
    fn command(&mut self, name: &str, arguments: &[Value]) -> Result<Value> {
        self.check_interrupt()?;
        let command = commands::find(name)?;
        let start = Instant::now();
        self.out.width = self.input.as_terminal().and_then(|terminal| terminal.width());
        let result = match Arguments::new(command, arguments).and_then(|given| (command.run)(self, given)) {
            Err(Stop::Failed(message, _)) => {
                self.report(message)?;
                self.out.line(format_args!("For usage try 'help \"{name}\"'\n"))?;
                if self.options.is_strict { Err(Stop::Exit(1)) } else { Ok(Value::Nil) }
            }
            result => Ok(result?),
        };
        if command.is_timed() {
            self.out.line(format_args!("Took {:.4} seconds", start.elapsed().as_secs_f64()))?;
        }
        self.out.flush()?;
        result
    }

    fn print(&mut self, text: &[u8]) -> Result<()> {
        self.out.write(text)?;
        if self.input.as_terminal().is_some() {
            self.out.flush()?;
        }
        Ok(())
    }

    fn check_interrupt(&mut self) -> Result<()> {
        if self.options.interrupt.load(Ordering::Relaxed) { Err(Stop::Interrupted) } else { Ok(()) }
    }
}
