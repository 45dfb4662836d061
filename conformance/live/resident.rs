//! JVMs that stay up from one job to the next. `Resident.java` is their side.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::Mutex;

use tempfile::TempDir;

use crate::hadoop::{Hadoop, beside};

/// There are as many as there have been jobs at once. Each ends when this process does.
static IDLE: Mutex<Vec<Resident>> = Mutex::new(Vec::new());

struct Resident {
    process: Child,
    folder: PathBuf,
}

/// What `hadoop jar JAR ARGUMENTS...` would give. The command's environment is not used.
pub fn run(command: &Command) -> Output {
    let idle = IDLE.lock().unwrap().pop();
    let mut resident = idle.unwrap_or_else(Resident::start);
    let output = resident.run(command);
    IDLE.lock().unwrap().push(resident);
    output
}

impl Resident {
    fn start() -> Self {
        let folder = TempDir::new().unwrap().keep();
        fs::create_dir(folder.join("work")).unwrap();
        let mut command = Hadoop::command(&folder);
        command.arg(beside("Resident.java")).env("HADOOP_CLIENT_OPTS", "-Djava.security.manager=allow");
        command.current_dir(folder.join("work")).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(fs::File::create(folder.join("log")).unwrap());
        Self { process: command.spawn().unwrap(), folder }
    }

    /// A JVM cannot change its working folder, so the case's files go to it and come back.
    fn run(&mut self, command: &Command) -> Output {
        let path = |name| self.folder.join(name);
        let words: Vec<_> = command.get_args().map(|word| word.to_str().unwrap()).collect();
        fs::write(path("arguments"), words.strip_prefix(&["jar"]).unwrap().join("\0")).unwrap();
        let case = command.get_current_dir().unwrap();

        move_contents(case, &path("work"));
        writeln!(self.process.stdin.as_ref().unwrap()).unwrap();
        let mut reply = String::new();
        BufReader::new(self.process.stdout.as_mut().unwrap()).read_line(&mut reply).unwrap();
        let status: i32 = reply.trim().parse().unwrap_or_else(|_| panic!("the JVM ended; see {:?}", path("log")));
        move_contents(&path("work"), case);

        let [stdout, stderr] = ["stdout", "stderr"].map(|name| fs::read(path(name)).unwrap());
        Output { status: ExitStatus::from_raw(status << 8), stdout, stderr }
    }
}

fn move_contents(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).unwrap().collect::<Result<Vec<_>, _>>().unwrap() {
        fs::rename(entry.path(), to.join(entry.file_name())).unwrap();
    }
}
