//! The usual reasons why a streaming program fails, and what to do about each.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::child::Exit;
use crate::failure::Trouble;
use crate::launch::{Launch, is_executable};

const PYTHON_2_SIGNS: [&str; 10] = [
    "Missing parentheses in call to",
    "multiple exception types must be parenthesized",
    "name 'xrange' is not defined",
    "name 'unicode' is not defined",
    "name 'raw_input' is not defined",
    "has no attribute 'iteritems'",
    "has no attribute 'has_key'",
    "has no attribute 'setdefaultencoding'",
    "name 'reload' is not defined",
    "Did you mean \"print(<message>",
];

/// Whether a file's name is a script's.
pub fn is_script(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|its| {
        ["py", "sh", "bash", "rb", "pl", "R", "r", "js", "php", "awk"].iter().any(|known| its == *known)
    })
}

/// `stderr` is the end of what the program wrote there.
pub fn cause(launch: &Launch, trouble: &Trouble, stderr: &[String]) -> Option<String> {
    let says = |text: &str| stderr.iter().any(|line| line.contains(text));
    let program = launch.words.first()?;
    let in_script = matches!(trouble, Trouble::CannotStart(_) | Trouble::Exited(Exit::Code(_)));
    if let Some(cause) = in_script.then(|| in_program(program, trouble, says)).flatten() {
        return Some(cause);
    }
    let is_shell_syntax =
        |word: &&std::path::PathBuf| ["|", ">", "<", "&&", ";", "2>&1"].iter().any(|sign| word.as_os_str() == *sign);
    Some(match trouble {
        Trouble::Exited(_)
            if says("can't open file")
                && let Some(script) = launch.words.get(1) =>
        {
            not_shipped(script)
        }
        Trouble::Exited(_) if PYTHON_2_SIGNS.into_iter().any(says) => {
            "the script is Python 2, and ran under Python 3; convert it, or run it with python2".into()
        }
        Trouble::Exited(_) if says("ModuleNotFoundError") => {
            "a module is missing; install it, or ship it with -files".into()
        }
        Trouble::Exited(_) if let Some(sign) = launch.words.iter().find(is_shell_syntax) => {
            format!("no shell runs the command, so `{}` was just an argument; use \"bash -c '...'\"", sign.display())
        }
        Trouble::Exited(Exit::Code(1)) if stderr.is_empty() && program.file_name()?.to_str()?.ends_with("grep") => {
            "grep exits with 1 when it finds nothing; add -D stream.non.zero.exit.is.failure=false".into()
        }
        Trouble::Exited(Exit::Signal(9)) => {
            "something killed it, which is most often the system when memory runs out".into()
        }
        Trouble::StoppedReading => {
            "the rest of its input would be lost; if that is meant, read it and throw it away (`cat >/dev/null`)".into()
        }
        Trouble::Silent { has_exited: true, .. } => {
            "it has ended, but left something running that holds its standard output open; send that elsewhere".into()
        }
        Trouble::Silent { .. } => {
            "if it needs longer, have it write `reporter:status:...` to standard error, or raise mapreduce.task.timeout"
                .into()
        }
        _ => return None,
    })
}

/// What is wrong with the program's file, or with the interpreter that it names.
fn in_program(program: &Path, trouble: &Trouble, says: impl Fn(&str) -> bool) -> Option<String> {
    let name = program.file_name()?.to_string_lossy();
    let mut start = Vec::new();
    if !program.is_absolute() || File::open(program).and_then(|file| file.take(512).read_to_end(&mut start)).is_err() {
        return Some(match &*name {
            "python" => "there is no `python` on the PATH; use python3".into(),
            _ if is_script(&name) => not_shipped(program),
            _ => format!("there is no program `{}` on the PATH or among the shipped files", program.display()),
        });
    }
    let first_line = String::from_utf8_lossy(start.split(|&byte| byte == b'\n').next()?);
    let is_missing = matches!(trouble, Trouble::Exited(Exit::Code(127))) && says("env:")
        || matches!(trouble, Trouble::CannotStart(error) if error.kind() == io::ErrorKind::NotFound);
    Some(match first_line.strip_prefix("#!") {
        _ if !is_executable(program) => format!("{name} is not executable; ship it with -file, or `chmod +x` it"),
        Some(line) if line.ends_with('\r') && (is_missing || says("\\r")) => format!(
            "{name} has Windows line ends, so its #! line names an interpreter that ends in a carriage return; convert \
             it with dos2unix"
        ),
        Some(line) if is_missing => {
            let interpreter = line.split_whitespace().find(|word| !word.ends_with("/env") && !word.starts_with('-'))?;
            let way_out =
                if interpreter.contains("python") { "make it `#!/usr/bin/env python3`" } else { "correct the line" };
            format!("the #! line of {name} names {interpreter}, which is not installed; install it, or {way_out}")
        }
        None if first_line.starts_with("\u{feff}#!") => {
            format!("{name} has a byte order mark before its #!, so the shell ran it; save it as UTF-8 without one")
        }
        None if name.ends_with(".py") || first_line.starts_with("import ") => format!(
            "{name} has no #! line, so the shell ran it and not Python; begin it with `#!/usr/bin/env python3`, or \
             make the command 'python3 {name}'"
        ),
        _ => return None,
    })
}

fn not_shipped(script: &Path) -> String {
    format!("{} is not in the task's folder; ship it with -file, and name it without its folder", script.display())
}
