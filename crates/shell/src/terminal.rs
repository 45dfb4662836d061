//! Line editing, history and completion.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor, Helper, highlight::Highlighter, hint::Hinter, validate::Validator};

use crate::stop::{Result, Stop};
use crate::{Connection, commands};

const HISTORY_LINES: usize = 1000;

pub(crate) struct Terminal {
    editor: Editor<Completion, FileHistory>,
    history: PathBuf,
    /// What is left of a paste.
    pending: VecDeque<String>,
}

impl Terminal {
    pub fn new(history: PathBuf) -> io::Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LINES);
        let mut editor = config.and_then(|config| Editor::with_config(config.build())).map_err(io::Error::other)?;
        // There is none at first, and a shell without its history is better than no shell.
        _ = editor.load_history(&history);
        Ok(Self { editor, history, pending: VecDeque::new() })
    }

    pub fn complete_from(&mut self, connection: Rc<Connection>) {
        self.editor.set_helper(Some(Completion(connection)));
    }

    /// `None` if the output does not go to the terminal.
    pub fn width(&mut self) -> Option<usize> {
        self.editor.dimensions().map(|(columns, _)| columns.into())
    }

    pub fn line(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.pending.is_empty() {
            let text = match self.editor.readline(prompt) {
                Ok(text) => text,
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Interrupted) => return Err(Stop::Interrupted),
                Err(error) => return Err(io::Error::other(error).into()),
            };
            if !prompt.is_empty() {
                // A full disk must not keep the user from the commands that would free it.
                _ = self.editor.add_history_entry(&text).and_then(|_| self.editor.append_history(&self.history));
            }
            self.pending.extend(text.split(['\n', '\r']).map(String::from));
        }
        Ok(self.pending.pop_front())
    }

    /// Forgets the rest of a paste, and tells how many lines that was.
    pub fn discard(&mut self) -> usize {
        self.pending.drain(..).filter(|line| !line.trim().is_empty()).count()
    }
}

/// Completes commands and options; and within quotes, the names of tables, families, namespaces and snapshots.
struct Completion(Rc<Connection>);

impl Completion {
    fn quoted_names(&self, before: &str) -> howdah_store::Result<Vec<String>> {
        let store = self.0.store()?;
        let mut pieces = before.split(['\'', '"']);
        let command = pieces.next().unwrap_or_default();
        let first_argument = pieces.next().filter(|_| pieces.next().is_some());
        Ok(match first_argument {
            _ if command.contains("help") => commands::names().map(String::from).collect(),
            _ if command.contains("namespace") => store.namespaces()?.into_keys().collect(),
            None if command.contains("_snapshot") => store.snapshots()?.into_iter().map(|taken| taken.name).collect(),
            None => store.tables()?.into_iter().map(String::from).collect(),
            Some(table) => store.describe(&table.parse()?)?.schema.families.into_iter().map(|f| f.name).collect(),
        })
    }
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(&self, line: &str, end: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        let before = &line[..end];
        let (start, words) = match before.rfind(['\'', '"']) {
            Some(quote) if before.matches(['\'', '"']).count() % 2 == 1 => {
                (quote + 1, self.quoted_names(before).unwrap_or_default())
            }
            _ => {
                let start = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
                let options = commands::options_in_help().filter(|_| end > 0);
                (start, commands::names().chain(options).map(String::from).collect())
            }
        };
        let fits = |word: &String| word.starts_with(&before[start..]) && !word.contains(char::is_control);
        Ok((start, words.into_iter().filter(fits).collect::<BTreeSet<_>>().into_iter().collect()))
    }
}

impl Hinter for Completion {
    type Hint = String;
}

impl Highlighter for Completion {}
impl Validator for Completion {}
impl Helper for Completion {}
