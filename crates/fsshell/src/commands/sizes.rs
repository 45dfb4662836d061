//! `-du`, `-count` and `-df`.

use howdah_fs::Space;

use crate::Shell;
use crate::fault::Outcome;
use crate::format::{size, table};
use crate::item::{Item, qualified};
use crate::options::Options;

/// The totals of a path and all under it.
#[derive(Default)]
pub(super) struct Totals {
    folders: u64,
    pub(super) files: u64,
    bytes: u64,
    /// What a cluster would use for the replication that is recorded.
    replicated_bytes: u64,
}

impl Totals {
    pub(super) fn of(shell: &mut Shell, item: &Item) -> Outcome<Self> {
        let mut totals = Self::default();
        shell.walk(item, &mut |_, item| {
            if item.is_dir() {
                totals.folders += 1;
            } else {
                let (len, copies) = (item.status()?.len, item.path.attributes()?.replication);
                totals.files += 1;
                totals.bytes = totals.bytes.saturating_add(len);
                totals.replicated_bytes = totals.replicated_bytes.saturating_add(len.saturating_mul(copies.into()));
            }
            Ok(true)
        })?;
        Ok(totals)
    }
}

pub(super) fn du(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "h s v x", 0..)?;
    let heading = ["SIZE", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS", "FULL_PATH_NAME"].map(String::from);
    let (mut rows, size) = (Vec::from_iter(options.has("v").then_some(heading)), |n| size(n, options.has("h")));
    shell.each(&options.rest_or("."), |shell, item| {
        let items = if item.is_dir() && !options.has("s") { shell.children(item)? } else { vec![item.clone()] };
        shell.each_of(&items, |shell, item| {
            let totals = Totals::of(shell, item)?;
            rows.push([size(totals.bytes), size(totals.replicated_bytes), item.to_string()]);
            Ok(())
        })
    })?;
    shell.print_part(table(&rows, false));
    Ok(())
}

pub(super) fn count(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "q h v u x t! e! s!", 0..)?;
    let line = |[a, b, c, d]: [&str; 4], [folders, files, bytes]: [String; 3], path: &str| {
        let (quotas, counts) =
            (format!("{a:>12} {b:>15} {c:>15} {d:>15} "), format!("{folders:>12} {files:>12} {bytes:>18} "));
        match (options.has("u"), options.has("q")) {
            (true, _) => quotas + path,
            (false, true) => quotas + &counts + path,
            (false, false) => counts + path,
        }
    };
    if options.has("v") {
        let counts = ["DIR_COUNT", "FILE_COUNT", "CONTENT_SIZE"].map(String::from);
        shell.print(line(["QUOTA", "REM_QUOTA", "SPACE_QUOTA", "REM_SPACE_QUOTA"], counts, "PATHNAME"));
    }
    shell.each(&options.rest_or("."), |shell, item| {
        let Totals { folders, files, bytes, .. } = Totals::of(shell, item)?;
        let counts = [folders, files, bytes].map(|n| size(n, options.has("h")));
        shell.print(line(["none", "inf", "none", "inf"], counts, &item.to_string()));
        Ok(())
    })
}

pub(super) fn df(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "h", 0..)?;
    let mut rows = vec![["Filesystem", "Size", "Used", "Available", "Use%"].map(String::from)];
    shell.each(&options.rest_or("/"), |_, item| {
        let Space { capacity, used, available } = item.path.space()?;
        let share = format!("{}%", (100.0 * used as f64 / capacity.max(1) as f64).round());
        let [capacity, used, available] = [capacity, used, available].map(|n| size(n, options.has("h")));
        let mut name = qualified(&item.path);
        name.truncate(name.len() - item.path.as_str().len());
        rows.push([if name.ends_with('/') { name + "/" } else { name }, capacity, used, available, share]);
        Ok(())
    })?;
    shell.print_part(table(&rows, true));
    Ok(())
}
