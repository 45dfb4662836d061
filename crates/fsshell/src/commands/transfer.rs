//! `-put`, `-get`, `-cp`, `-mv`, `-moveFromLocal`, `-getmerge` and `-appendToFile`.

use std::io::ErrorKind;

use howdah_fs::{Kind, Status};

use super::read::open_present;
use crate::Shell;
use crate::copy::{Copier, Destination, Preserve, Pump, refuse_nesting};
use crate::fault::{Fault, Outcome};
use crate::item::Item;
use crate::options::Options;

/// The argument that stands for standard input.
const STDIN: &str = "-";

fn copier(options: &Options) -> Outcome<Copier> {
    Ok(Copier::new(options.has("f"), if options.has("p") { Preserve::parse("")? } else { Preserve::default() }))
}

/// Local sources are no globs: the user's shell has expanded those.
fn local_sources(shell: &mut Shell, names: &[String]) -> Outcome<Vec<Item>> {
    let mut items = Vec::new();
    for name in names {
        shell.absorb(Item::local(&shell.files, name).map(|item| items.push(item)))?;
    }
    Ok(items)
}

fn copy_all(shell: &mut Shell, mut copier: Copier, sources: &[Item], to: &Destination, options: &Options) -> Outcome {
    to.check(sources.len(), options.has("f"))?;
    shell.each_of(sources, |shell, source| copier.copy(shell, source, &to.target(source)?))?;
    copier.finish(shell).map(drop)
}

pub(super) fn put(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "f p l d t= q=", 1..)?;
    let (to, names) = Destination::remote(&shell.files, options.rest)?;
    let (sources, mut copier) = (local_sources(shell, names)?, copier(&options)?);
    if names != [STDIN] {
        return copy_all(shell, copier, &sources, &to, &options);
    }
    let target = if to.is_folder() { to.0.child(STDIN)? } else { to.0 };
    copier.store(shell, &target, None, |pump, shell, file| pump.copy(shell.streams.input, file))?;
    copier.finish(shell).map(drop)
}

pub(super) fn get(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "f p ignoreCrc crc! t= q=", 1..)?;
    let (to, patterns) = Destination::local(&shell.files, options.rest)?;
    let sources = shell.expand(patterns)?;
    copy_all(shell, copier(&options)?, &sources, &to, &options)
}

pub(super) fn cp(shell: &mut Shell, args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let preserve = match args.iter().take_while(|arg| *arg != "--").position(|arg| arg.starts_with("-p")) {
        Some(place) => Preserve::parse(&args.remove(place)[2..])?,
        None => Preserve::default(),
    };
    let options = Options::parse(&args, "f d t= q=", 2..)?;
    let (to, patterns) = Destination::remote(&shell.files, options.rest)?;
    let sources = shell.expand(patterns)?;
    copy_all(shell, Copier::new(options.has("f"), preserve), &sources, &to, &options)
}

pub(super) fn mv(shell: &mut Shell, args: &[String]) -> Outcome {
    let (to, patterns) = Destination::remote(&shell.files, Options::parse(args, "", 2..)?.rest)?;
    let sources = shell.expand(patterns)?;
    to.check(sources.len(), false)?;
    shell.each_of(&sources, |shell, source| {
        let target = to.target(source)?;
        if source.path.prefix() != target.path.prefix() {
            return Err(Fault::at(source, "Does not match target filesystem"));
        }
        source.path.rename(&target.path).map_err(|e| match e.kind() {
            ErrorKind::AlreadyExists => Fault::exists(&target),
            _ => e.into(),
        })?;
        shell.changed(&source.path);
        shell.changed(&target.path);
        Ok(())
    })
}

pub(super) fn move_from_local(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "f p l d", 1..)?;
    let (to, names) = Destination::remote(&shell.files, options.rest)?;
    let (sources, mut copier) = (local_sources(shell, names)?, copier(&options)?);
    to.check(sources.len(), options.has("f"))?;
    shell.each_of(&sources, |shell, source| {
        let target = to.target(source)?;
        refuse_nesting(source, &target)?;
        // A folder is never merged into another.
        if target.is_dir() { Err(Fault::exists(target)) } else { copier.copy(shell, source, &target) }
    })?;
    for source in copier.finish(shell)? {
        shell.changed(&source.path);
        shell.absorb(delete_unchanged(&source))?;
    }
    Ok(())
}

/// Deletes a source, unless it has gained something that its copy lacks.
fn delete_unchanged(source: &Status) -> Outcome {
    match source.kind {
        Kind::Stream => Ok(()),
        Kind::File if !source.path.is_link() && source.path.status()? != *source => {
            Err(Fault::at(&source.path, "Changed while it was copied, so it is kept"))
        }
        _ => Ok(source.path.delete()?),
    }
}

pub(super) fn getmerge(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "nl skip-empty-file", 2..)?;
    let (Destination(target), patterns) = Destination::local(&shell.files, options.rest)?;
    if target.is_dir() {
        return Err(Fault::is_dir(target));
    }
    let mut files = Vec::new();
    shell.each(patterns, |shell, item| {
        files.extend(if item.is_dir() { shell.children(item)? } else { vec![item.clone()] });
        Ok(())
    })?;
    if shell.has_failed {
        return Ok(());
    }
    let mut copier = Copier::new(true, Preserve::default());
    copier.store(shell, &target, None, |pump, _, merged| {
        for file in files.iter().filter(|item| !item.is_dir()) {
            let len = pump.run(&mut open_present(file)?, |bytes| Ok(merged.write_all(bytes)?))?;
            if options.has("nl") && (len > 0 || !options.has("skip-empty-file")) {
                merged.write_all(b"\n")?;
            }
        }
        Ok(())
    })?;
    copier.finish(shell).map(drop)
}

pub(super) fn append(shell: &mut Shell, args: &[String]) -> Outcome {
    let (Destination(target), names) = Destination::remote(&shell.files, Options::parse(args, "n", 2..)?.rest)?;
    let reads_input = names.iter().any(|name| name == STDIN);
    if reads_input && names.len() > 1 {
        return Err(Fault::Path("stdin (-) must be the sole input argument when present".into()));
    }
    let sources = local_sources(shell, if reads_input { &[] } else { names })?;
    shell.each_of(&sources, |_, source| source.file().map(drop))?;
    if shell.has_failed {
        return Ok(());
    }

    if target.found.is_none() {
        target.path.join("..").mkdirs_synced()?;
        shell.changed(&target.path);
        match target.path.create() {
            Err(e) if e.kind() != ErrorKind::AlreadyExists => return Err(e.into()),
            _ => {}
        }
    } else if target.file()?.kind == Kind::Stream {
        return Err(Fault::at(target, "Is a pipe, socket or device"));
    }
    // As in HDFS, a file has one writer at a time.
    let _lock = target.path.try_lock()?.ok_or_else(|| Fault::at(&target, "Another command is appending to it"))?;
    let (old_len, mut file, mut pump) = (target.path.status()?.len, target.path.append()?, Pump::new());
    if reads_input {
        // What has been read cannot be read again, so it stays even if the rest fails.
        let copied = pump.copy(shell.streams.input, &mut file);
        return copied.and(file.sync().map_err(Fault::from));
    }
    let copied = sources.iter().try_for_each(|source| pump.copy(&mut open_present(source)?, &mut file));
    copied.and_then(|()| Ok(file.sync()?)).inspect_err(|_| drop(target.path.truncate(old_len)))
}
