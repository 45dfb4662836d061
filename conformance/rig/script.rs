//! A sequence of `hadoop fs` commands. It is written out beforehand, so that real Hadoop can run it in one JVM.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use fancy_regex::Regex;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::{Howdah, Transcript};

/// Longer output is noted by its size and digest.
const LONGEST_SHOWN: usize = 2000;

/// What one command gave.
pub struct Reply {
    pub status: u8,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// A command's arguments, and its standard input.
pub type Call = (Vec<String>, String);

/// Runs commands in the local folder `work`, with HDFS as the default file system. Its own files go under `state`.
pub type FsShell = fn(calls: &[Call], work: &Path, state: &Path) -> Vec<Reply>;

/// In a command, `$D` is an empty HDFS folder and `$L` is the URI of the local working folder.
#[derive(Default)]
pub struct Script {
    files: Vec<(String, Vec<u8>)>,
    lines: Vec<(String, String)>,
}

impl Script {
    /// Adds a local file, which exists from the start.
    pub fn file(&mut self, path: &str, content: impl AsRef<[u8]>) {
        self.files.push((path.into(), content.as_ref().into()));
    }

    /// Adds a command for each line. It is split as a shell would, with nothing expanded.
    pub fn fs(&mut self, lines: &str) {
        lines.lines().map(str::trim).filter(|line| !line.is_empty()).for_each(|line| self.piped("", line));
    }

    pub fn piped(&mut self, input: &str, line: &str) {
        self.lines.push((line.into(), input.into()));
    }

    /// Each command with its output, messages and status, and then the local files that are left.
    pub fn run(&self, name: &str, shell: FsShell) -> Transcript {
        let scratch = TempDir::new().unwrap();
        let [work, state] = ["work", "state"].map(|name| scratch.path().canonicalize().unwrap().join(name));
        [&work, &state].iter().for_each(|folder| fs::create_dir(folder).unwrap());
        for (path, content) in &self.files {
            fs::create_dir_all(work.join(path).parent().unwrap()).unwrap();
            fs::write(work.join(path), content).unwrap();
        }
        let (folder, local) = (format!("/{name}"), work.to_str().unwrap());
        let lines = [("-mkdir -p $D".into(), String::new())].into_iter().chain(self.lines.clone()).collect::<Vec<_>>();
        let argument = |arg: String| arg.replace("$D", &folder).replace("$L", &format!("file://{local}"));
        let call = |(line, input): &(String, String)| {
            (shlex::split(line).expect("closed quotes").into_iter().map(argument).collect(), input.clone())
        };
        let replies = shell(&lines.iter().map(call).collect::<Vec<_>>(), &work, &state);

        let (mask, mut transcript) = (Mask::new(&folder, local), Transcript::default());
        for ((line, _), Reply { status, output, errors }) in lines.iter().zip(replies) {
            transcript.text += &format!("$ {line}\n{}", shown(mask.apply(&output).as_bytes()));
            // After wrong usage comes a summary of the commands, in each system's own words.
            let errors = mask.apply(&errors);
            for message in errors.lines().take_while(|line| !line.starts_with("Usage: ")) {
                transcript.text += &format!("! {message}\n");
            }
            if status != 0 {
                transcript.text += &format!("status {status}\n");
            }
        }
        transcript.text += &tree(&work, "");
        transcript
    }
}

/// Howdah's [`FsShell`], on its embedded namespace.
pub fn on_howdah(calls: &[Call], work: &Path, state: &Path) -> Vec<Reply> {
    let run = |(args, input): &Call| {
        let mut command = Howdah::isolated(Path::new(env!("CARGO_BIN_EXE_howdah")), state);
        command.args(["fs", "-fs", "hdfs:///"]).args(args).current_dir(work);
        command.env("TZ", "UTC").env_remove("HADOOP_USER_NAME");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that is refused reads nothing.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        Reply {
            status: output.status.code().expect("an exit status") as u8,
            output: output.stdout,
            errors: output.stderr,
        }
    };
    calls.iter().map(run).collect()
}

/// Hides what depends on the machine, the user and the day. Cases set times only in 2020.
struct Mask(Vec<(Regex, &'static str)>);

impl Mask {
    fn new(folder: &str, local: &str) -> Self {
        let user = howdah_conf::user_name();
        let [folder, local, user] = [folder, local, &user].map(fancy_regex::escape);
        let rules = [
            (r"(?m)^[-\d]{10} [:,\d]{12} [A-Z]+ .*\n".to_owned(), ""),
            (r"hdfs://[\d.:]*".to_owned(), "hdfs://"),
            (format!("file:(//)?{local}"), "$$L"),
            (local.into_owned(), "HERE"),
            (folder.into_owned(), "$$D"),
            (r"(?!2020)\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?".to_owned(), "TIME"),
            (format!(r"(?m)(?<=/user/){user}\b|(?<=[-\d] ){user}(?= )"), "USER"),
            (r"(?m)^([-d][-rwxtT]{9} +\S+ \S+) +".to_owned(), "$1 "),
        ];
        Self(rules.map(|(pattern, replacement)| (Regex::new(&pattern).unwrap(), replacement)).into())
    }

    fn apply(&self, bytes: &[u8]) -> String {
        let text = String::from_utf8_lossy(bytes).into_owned();
        self.0.iter().fold(text, |text, (pattern, replacement)| pattern.replace_all(&text, *replacement).into_owned())
    }
}

fn shown(content: &[u8]) -> String {
    if content.len() > LONGEST_SHOWN {
        let digest: String = Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect();
        return format!("  {} bytes, SHA-256 {digest}\n", content.len());
    }
    content.split_inclusive(|&byte| byte == b'\n').map(|line| format!("  {}\n", line.escape_ascii())).collect()
}

/// The files under a local folder, without Hadoop's checksums.
fn tree(folder: &Path, prefix: &str) -> String {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| !name.ends_with(".crc"));
    names.sort();
    let entry = |name: &String| match folder.join(name) {
        path if path.is_dir() => format!("local {prefix}{name}/\n{}", tree(&path, &format!("{prefix}{name}/"))),
        path => format!("local {prefix}{name}\n{}", shown(&fs::read(path).unwrap())),
    };
    names.iter().map(entry).collect()
}
