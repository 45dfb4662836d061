//! The loop: read a statement, run it, print its value.

use std::collections::HashSet;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::atomic::Ordering;

use crate::bytes::without_byte_order_mark;
use crate::context::Context;
use crate::printer::Printer;
use crate::ruby::{self, Interpreter, Lines, MAX_STATEMENT, Value};
use crate::stop::{Position, Result, Stop};
use crate::{Connection, Input, Options, commands};

/// A file of statements that runs before standard input is read.
pub struct Script<'a> {
    /// For messages.
    pub name: String,
    /// Its lines.
    pub input: Input<'a>,
    /// What it finds in `ARGV`.
    pub arguments: Vec<String>,
}

/// One session. Dropping it closes the store.
pub struct Shell<'a> {
    ruby: Interpreter<Context<'a>>,
    variables: HashSet<String>,
}

impl<'a> Shell<'a> {
    /// Everything goes to `output`, errors too, as in HBase's shell.
    pub fn new(connection: Connection, mut input: Input<'a>, output: impl Write + 'a, options: Options) -> Self {
        let connection = Rc::new(connection);
        input.complete_from(&connection);
        let context = Context { connection, input, out: Printer::new(output), options };
        Self { ruby: Interpreter::new(context), variables: HashSet::new() }
    }

    /// Runs the script and then the input, until that ends or says `exit`, and returns the exit status. Only a
    /// failure to read the input or to write the output is an error.
    pub fn run(mut self, script: Option<Script<'a>>) -> io::Result<u8> {
        let status = match self.run_all(script) {
            Ok(()) => 0,
            Err(Stop::Exit(status)) => status,
            Err(Stop::Io(error)) => return Err(error),
            Err(_) => 1,
        };
        self.ruby.host.out.flush()?;
        Ok(status)
    }

    fn run_all(&mut self, mut script: Option<Script<'a>>) -> Result<()> {
        let arguments = script.iter().flat_map(|script| &script.arguments);
        self.ruby.assign("ARGV", Value::array(arguments.map(|argument| Value::string(&**argument)))?);
        if script.is_some() {
            self.run_source(script.as_mut())?;
        }
        if !self.ruby.host.options.is_strict {
            let hints = "Use \"help\" to list the commands.\nUse \"exit\" or Ctrl-D to leave.";
            self.ruby.host.out.line(format_args!("HBase Shell\n{hints}\nVersion {}", commands::version()))?;
        }
        self.run_source(None)
    }

    fn run_source(&mut self, mut script: Option<&mut Script<'a>>) -> Result<()> {
        let file = script.as_ref().map(|script| format!("{}, ", script.name)).unwrap_or_default();
        let is_typed = script.is_none() && self.ruby.host.input.as_terminal().is_some();
        let mut number = 0;
        loop {
            let (context, first) = (&mut self.ruby.host, number + 1);
            let input = script.as_mut().map(|script| &mut script.input);
            let mut reader = Reader { context, input, number: &mut number, last: Vec::new() };
            let (result, may_be_cut) = match ruby::parse(&mut reader, &mut self.variables) {
                Ok(None) => return Ok(()),
                Ok(Some(statement)) => (self.ruby.evaluate(&statement), false),
                Err(stop) => {
                    let last = reader.last;
                    (Err(stop), number > first || last.len() >= MAX_STATEMENT || ruby::may_go_on(&last))
                }
            };
            let context = &mut self.ruby.host;
            context.out.end_line()?;
            let is_interrupted = matches!(result, Err(Stop::Interrupted));
            let place = |at: Option<Position>| at.map(|at| format!("{file}{at}: ")).unwrap_or_default();
            match result {
                Ok(Value::Nil) => continue,
                Ok(value) => {
                    context.out.line(format_args!("=> {}", value.inspect()))?;
                    continue;
                }
                Err(stop @ (Stop::Exit(_) | Stop::Io(_))) => return Err(stop),
                Err(Stop::Failed(message, at)) => context.report(place(at) + &message)?,
                Err(Stop::Break | Stop::Next) => {
                    context.report(format!("{file}line {first}: there is no loop to leave"))?
                }
                // At the prompt, Ctrl-C sets no flag and only drops the line.
                Err(Stop::Interrupted) if !context.options.interrupt.swap(false, Ordering::Relaxed) => {}
                Err(Stop::Interrupted) => context.out.line("\nInterrupted")?,
            }
            if is_interrupted && !is_typed {
                return Err(Stop::Exit(130));
            } else if context.options.is_strict && !is_interrupted {
                return Err(Stop::Exit(1));
            } else if may_be_cut || is_interrupted {
                abandon(context, is_typed)?;
            }
        }
    }
}

/// After a statement that was not read to its end, the next lines may be its inside, and must not run on their own.
fn abandon(context: &mut Context, is_typed: bool) -> Result<()> {
    let Some(terminal) = context.input.as_terminal().filter(|_| is_typed) else {
        context.out.line("The rest of the input was not run, since it may belong to this statement.")?;
        return Err(Stop::Exit(1));
    };
    match terminal.discard() {
        0 => Ok(()),
        lines => Ok(context.out.line(format_args!("The other {lines} pasted line(s) were not run."))?),
    }
}

/// Gives the parser its lines, with HBase's prompt and echo.
struct Reader<'r, 'a> {
    context: &'r mut Context<'a>,
    /// A script's, in place of standard input.
    input: Option<&'r mut Input<'a>>,
    number: &'r mut u32,
    last: Vec<u8>,
}

impl Lines for Reader<'_, '_> {
    fn next(&mut self, mark: char) -> Result<Option<(Vec<u8>, u32)>> {
        let Context { input, out, options, .. } = self.context;
        let input = self.input.as_deref_mut().unwrap_or(input);
        let number = self.number.saturating_add(1);
        let prompt = format!("hbase:{number:03}:{}{mark} ", u8::from(mark != '>'));
        out.flush()?;
        if options.interrupt.load(Ordering::Relaxed) {
            return Err(Stop::Interrupted);
        }
        let Some(mut line) = input.line(&prompt)? else { return Ok(None) };
        if number == 1 {
            line = without_byte_order_mark(&line).into();
        }
        if input.as_terminal().is_none() && line.len() < MAX_STATEMENT {
            out.write(&[prompt.as_bytes(), &line, b"\n"].concat())?;
        }
        *self.number = number;
        self.last.clone_from(&line);
        Ok(Some((line, number)))
    }
}
