//! `-ls`.

use std::time::SystemTime;

use howdah_fs::Attributes;
use jiff::tz::TimeZone;

use crate::fault::Outcome;
use crate::item::Item;
use crate::options::Options;
use crate::{Shell, format, mode};

/// A recursive listing fits its columns to this many entries at a time.
const GROUP: usize = 100;

struct Listing<'a> {
    options: Options<'a>,
    is_recursive: bool,
    zone: TimeZone,
    /// Of the replication, owner, group and size. They only grow.
    widths: [usize; 4],
}

struct Row {
    item: Item,
    len: u64,
    time: SystemTime,
    attributes: Attributes,
}

pub(super) fn ls(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "C d h q R t S r u e!", 0..)?;
    let (paths, is_recursive) = (options.rest_or("."), options.has("R") && !options.has("d"));
    let mut listing = Listing { options, is_recursive, zone: TimeZone::system(), widths: [3, 0, 0, 10] };
    shell.each(&paths, |shell, item| match item.is_dir() && !listing.options.has("d") {
        true => listing.folder(shell, item),
        false => listing.show(shell, &[listing.row(item)?]),
    })
}

impl Listing<'_> {
    fn row(&self, item: &Item) -> Outcome<Row> {
        let (status, attributes) = (item.status()?, item.path.attributes()?);
        let time = if self.options.has("u") { attributes.accessed } else { status.modified };
        Ok(Row { item: item.clone(), len: status.len, time, attributes })
    }

    fn folder(&mut self, shell: &mut Shell, folder: &Item) -> Outcome {
        let (children, mut rows) = (shell.children(folder)?, Vec::new());
        shell.each_of(&children, |_, child| self.row(child).map(|row| rows.push(row)))?;
        if self.is_recursive {
            return rows.chunks(GROUP).try_for_each(|group| self.show(shell, group));
        }
        if !rows.is_empty() && !self.options.has("C") {
            shell.print(format_args!("Found {} items", rows.len()));
        }
        let [by_time, by_size, is_reversed] = ["t", "S", "r"].map(|name| self.options.has(name));
        rows.sort_by(|a, b| {
            let order = match (by_time, by_size) {
                (true, _) => b.time.cmp(&a.time),
                (false, true) => b.len.cmp(&a.len),
                (false, false) => a.item.path.cmp(&b.item.path),
            };
            if is_reversed { order.reverse() } else { order }
        });
        self.show(shell, &rows)
    }

    fn show(&mut self, shell: &mut Shell, rows: &[Row]) -> Outcome {
        for Row { len, attributes: Attributes { replication, owner, group, .. }, .. } in rows {
            for (width, text) in self.widths.iter_mut().zip([&replication.to_string(), owner, group, &len.to_string()])
            {
                *width = text.chars().count().max(*width);
            }
        }
        for row in rows {
            shell.print(self.line(row));
            if self.is_recursive && row.item.is_dir() {
                let outcome = self.folder(shell, &row.item);
                shell.absorb(outcome)?;
            }
        }
        Ok(())
    }

    fn line(&self, Row { item, len, time, attributes }: &Row) -> String {
        let mut name = item.to_string();
        if self.options.has("C") {
            return name;
        } else if self.options.has("q") {
            name = name.replace(char::is_control, "?");
        }
        let Attributes { owner, group, mode, replication, .. } = attributes;
        let (kind, copies) = if item.is_dir() { ('d', "-".into()) } else { ('-', replication.to_string()) };
        let (mode, size) = (mode::symbols(*mode), format::size(*len, self.options.has("h")));
        let (time, [a, b, c, d]) = (format::time(*time, &self.zone, "%F %R"), self.widths);
        format!("{kind}{mode} {copies:>a$} {owner:b$} {group:c$} {size:>d$} {time} {name}")
    }
}
