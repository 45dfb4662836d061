//! Why a job did not succeed.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

/// The result of anything in a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What the caller should do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// The command line is wrong: correct it.
    Usage,
    /// No task ran, because of the settings, a missing input or an existing output: correct those.
    Refused,
    /// A task or the commit failed: correct the data, the code or the disk, and run the job again.
    Failed,
    /// The job was told to stop.
    Interrupted,
}

/// An error with the place where it happened. Any [`std::error::Error`] converts into it, so `?` works in a mapper.
#[derive(Clone, Serialize, Deserialize)]
pub struct Error(Box<Details>);

#[derive(Clone, Serialize, Deserialize)]
struct Details {
    kind: ErrorKind,
    message: String,
    subject: Subject,
}

/// What an error from a format or a job's code is about, which decides what is added to its message.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Subject {
    RecordAtHand,
    NextRecord,
    Task,
}

impl Error {
    /// An error that fails the job. From a mapper, the file, line and text of the record are added to it.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind: ErrorKind::Failed,
            message: message.to_string(),
            subject: Subject::RecordAtHand,
        }))
    }

    /// A mistake in the command line.
    pub fn usage(message: impl fmt::Display) -> Self {
        Self::new(message).with_kind(ErrorKind::Usage)
    }

    /// A reason not to start a job.
    pub fn refused(message: impl fmt::Display) -> Self {
        Self::new(message).with_kind(ErrorKind::Refused)
    }

    /// For a [`PieceReader`](crate::input::PieceReader): the record after the last piece cannot be read. Its number
    /// is added to the message.
    pub fn in_next_record(message: impl fmt::Display) -> Self {
        let mut error = Self::new(message);
        error.0.subject = Subject::NextRecord;
        error
    }

    /// A failure of the whole task, to which no record or key is added.
    pub fn in_task(message: impl fmt::Display) -> Self {
        let mut error = Self::new(message);
        error.0.subject = Subject::Task;
        error
    }

    pub(crate) fn subject(&self) -> Subject {
        self.0.subject
    }

    pub(crate) fn interrupted() -> Self {
        Self::new("the job was interrupted").with_kind(ErrorKind::Interrupted)
    }

    /// What to do about it.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The same error under another kind.
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// For an error from before any task ran: a refusal, unless it is more particular already.
    pub fn into_refusal(self) -> Self {
        if self.kind() == ErrorKind::Failed { self.with_kind(ErrorKind::Refused) } else { self }
    }

    /// Puts a place, such as a file's name, before the message.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Adds a labelled line that shows the start of `text`, made safe for a terminal.
    pub fn showing(mut self, label: &str, text: &[u8]) -> Self {
        self.0.message = format!("{}\n  {label}: {}", self.0.message, excerpt(text));
        self
    }
}

/// The first 200 bytes, with control characters and bytes that are not UTF-8 escaped.
pub fn excerpt(text: &[u8]) -> String {
    let shown = &text[..text.len().min(200)];
    let mut out = String::new();
    for chunk in shown.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_control() { out.extend(c.escape_default()) } else { out.push(c) }
        }
        out += &chunk.invalid().escape_ascii().to_string();
    }
    if shown.len() < text.len() {
        out += "...";
    }
    out
}

/// Runs users' code, and turns a panic into an error.
pub(crate) fn guard<T>(run: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| Err(Error::new(describe_panic(&*panic))))
}

fn describe_panic(panic: &(dyn Any + Send)) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("the job's code panicked: {}", message.unwrap_or("no message"))
}

impl<E: std::error::Error> From<E> for Error {
    #[cold]
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl From<Error> for Box<dyn std::error::Error + Send + Sync> {
    fn from(error: Error) -> Self {
        error.0.message.into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

/// The message, so that `unwrap` and `main() -> Result` show something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
