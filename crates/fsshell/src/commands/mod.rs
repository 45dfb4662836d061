//! The table of commands.

mod attributes;
mod create;
mod find;
mod help;
mod list;
mod read;
mod remove;
mod sizes;
mod stat;
mod transfer;

pub(crate) use self::help::summary;
use crate::Shell;
use crate::fault::Outcome;

pub(crate) struct Command {
    pub(crate) name: &'static str,
    arguments: &'static str,
    about: &'static str,
    pub(crate) run: Run,
}

type Run = fn(&mut Shell, &[String]) -> Outcome;

const fn command(name: &'static str, run: Run, arguments: &'static str, about: &'static str) -> Command {
    Command { name, arguments, about, run }
}

const PUT: &str = "[-f] [-p] [-l] [-d] [-t <thread count>] [-q <thread pool queue size>] <localsrc> ... <dst>";
const GET: &str = "[-f] [-p] [-ignoreCrc] [-t <thread count>] [-q <thread pool queue size>] <src> ... <localdst>";

#[rustfmt::skip]
const COMMANDS: [Command; 33] = [
    command("appendToFile", transfer::append, "[-n] <localsrc> ... <dst>",
        "Add local files, or standard input (-), to the end of a file. It is created if need be."),
    command("cat", read::cat, "[-ignoreCrc] <src> ...", "Write files to standard output."),
    command("chgrp", attributes::chgrp, "[-R] GROUP PATH...", "Set the group.\n-R  of all that a folder holds too"),
    command("chmod", attributes::chmod, "[-R] <MODE[,MODE]... | OCTALMODE> PATH...",
        "Set permissions, as in 755, 1777 or g+w,o-rwx.\n-R  of all that a folder holds too"),
    command("chown", attributes::chown, "[-R] [OWNER][:[GROUP]] PATH...",
        "Set the owner, the group or both.\n-R  of all that a folder holds too"),
    command("copyFromLocal", transfer::put, PUT, "The same as -put."),
    command("copyToLocal", transfer::get, GET, "The same as -get."),
    command("count", sizes::count, "[-q] [-h] [-v] [-u] [-x] <path> ...",
        "Count folders, files and bytes.\n-q  show quotas first (there are none)\n-u  show only quotas\n\
         -h  in K, M and G\n-v  with a heading"),
    command("cp", transfer::cp,
        "[-f] [-p | -p[topax]] [-d] [-t <thread count>] [-q <thread pool queue size>] <src> ... <dst>",
        "Copy files and folders.\n-f  replace files that exist\n\
         -p  keep times (t), owner and group (o) and permissions (p)"),
    command("df", sizes::df, "[-h] [<path> ...]", "Show the size and free space of a path's disk.\n-h  in K, M and G"),
    command("du", sizes::du, "[-s] [-h] [-v] [-x] <path> ...",
        "Show the size of each entry of a folder, and that size times its replication.\n\
         -s  one total for each path\n-h  in K, M and G\n-v  with a heading"),
    command("expunge", remove::expunge, "[-immediate] [-fs <path>]",
        "Delete the trash's checkpoints that are older than fs.trash.interval, and make a new one.\n\
         -immediate  empty the trash\n-fs         of this file system"),
    command("find", find::find, "<path> ... <expression> ...",
        "List the paths under a folder for which every expression holds.\n-name PATTERN   its name matches\n\
         -iname PATTERN  in either case\n-print          print it and a line end\n-print0         print it and a zero byte"),
    command("get", transfer::get, GET,
        "Copy files and folders to the local disk.\n-f  replace files that exist\n-p  keep times and permissions"),
    command("getmerge", transfer::getmerge, "[-nl] [-skip-empty-file] <src> <localdst>",
        "Join files, or those of a folder by name, into one local file.\n-nl               add a line end after each\n\
         -skip-empty-file  but not after an empty one"),
    command("head", read::head, "<file>", "Show the first kilobyte of a file."),
    command("help", help::help, "[cmd ...]", "Describe some commands, or all."),
    command("ls", list::ls, "[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [<path> ...]",
        "List permissions, replication, owner, group, size, time and path.\n-C  only the path\n\
         -d  a folder itself, not what it holds\n-h  sizes in K, M and G\n-q  ? for a character that does not print\n\
         -R  subfolders too\n-t  newest first\n-S  largest first\n-r  in reverse\n-u  by the time of the last read"),
    command("mkdir", create::mkdir, "[-p] <path> ...", "Make folders.\n-p  and their parents; they may exist already"),
    command("moveFromLocal", transfer::move_from_local, "[-f] [-p] [-l] [-d] <localsrc> ... <dst>",
        "As -put, and delete each source once its copy is on disk."),
    command("mv", transfer::mv, "<src> ... <dst>", "Rename within one file system. Nothing is replaced."),
    command("put", transfer::put, PUT,
        "Copy local files and folders, or standard input (-). Each appears whole or not at all.\n\
         -f  replace files that exist\n-p  keep times, owner, group and permissions"),
    command("rm", remove::rm, "[-f] [-r|-R] [-skipTrash] [-safely] <src> ...",
        "Delete, or move to the trash if fs.trash.interval is set.\n-f          a missing path is no error\n\
         -r          folders too\n-skipTrash  delete at once\n-safely     ask before deleting over 100 files"),
    command("rmdir", remove::rmdir, "[--ignore-fail-on-non-empty] <dir> ...", "Delete empty folders."),
    command("setrep", attributes::setrep, "[-R] [-w] <rep> <path> ...",
        "Record the replication of a file, or of all under a folder. One copy is kept all the same."),
    command("stat", stat::stat, "[format] <path> ...",
        "Show facts about a path. The format is %y by default.\n%n  name\n%F  type\n%b  size\n%o  block size\n\
         %r  replication\n%u  owner\n%g  group\n%a  permissions in octal (%A in letters)\n\
         %y  time of change in UTC (%Y in milliseconds)\n%x  time of last read (%X in milliseconds)"),
    command("tail", read::tail, "[-f] [-s <sleep interval>] <file>",
        "Show the last kilobyte of a file.\n-f  and what is added later\n-s  looking every so many milliseconds"),
    command("test", stat::test, "-[defswrz] <path>",
        "Exit with 0 if a path exists (-e), is a folder (-d), is a file (-f), has bytes (-s), has none (-z),\n\
         can be read (-r) or can be written (-w), and otherwise with 1."),
    command("text", read::text, "[-ignoreCrc] <src> ...", "As -cat, but decode compressed files and SequenceFiles."),
    command("touch", create::touch, "[-a] [-m] [-t TIMESTAMP (yyyyMMdd:HHmmss) ] [-c] <path> ...",
        "Set times, creating a file that is missing.\n-a  only that of the last read\n-m  only that of change\n\
         -t  to this local time, not now\n-c  create nothing"),
    command("touchz", create::touchz, "<path> ...", "Make empty files. A file with bytes in it is an error."),
    command("truncate", create::truncate, "[-w] <length> <path> ...", "Cut files down to a length."),
    command("usage", help::usage, "[cmd ...]", "Show the arguments of some commands, or of all."),
];

/// The old spellings, which the help leaves out.
const DEPRECATED: [Command; 3] = [
    command("dus", |shell, args| old(shell, "du -s", sizes::du, "-s", args), "<path> ...", "The same as -du -s."),
    command("lsr", |shell, args| old(shell, "ls -R", list::ls, "-R", args), "[<path> ...]", "The same as -ls -R."),
    command("rmr", |shell, args| old(shell, "-rm -r", remove::rm, "-r", args), "<src> ...", "The same as -rm -r."),
];

/// Hadoop's other commands.
const UNSUPPORTED: [&str; 10] = [
    "checksum",
    "concat",
    "createSnapshot",
    "deleteSnapshot",
    "getfacl",
    "getfattr",
    "moveToLocal",
    "renameSnapshot",
    "setfacl",
    "setfattr",
];

fn old(shell: &mut Shell, replacement: &str, run: Run, option: &str, args: &[String]) -> Outcome {
    shell.warn(format_args!("DEPRECATED: Please use '{replacement}' instead."));
    run(shell, &[&[option.to_owned()], args].concat())
}

fn named(name: &str) -> Option<&'static Command> {
    COMMANDS.iter().chain(&DEPRECATED).find(|command| command.name == name)
}

/// The command that an argument such as `-ls` names, or what to tell the user.
pub(crate) fn find(arg: &str) -> Result<&'static Command, String> {
    match arg.strip_prefix('-') {
        Some(name) if UNSUPPORTED.contains(&name) => Err("This command is not supported".into()),
        Some("-help") => find("-help"),
        Some(name) => named(name).ok_or_else(|| "Unknown command".into()),
        None if named(arg).is_some() => {
            Err(format!("Unknown command\nDid you mean -{arg}?  This command begins with a dash."))
        }
        None => Err("Unknown command".into()),
    }
}
