//! The HFiles that one range of rows is written to: one for each family and region, in a folder for each family.

use std::hash::{BuildHasher, RandomState};

use howdah_fs::Path;
use howdah_mapreduce::{Result, Task};

use super::COUNTERS;
use super::plan::Plan;

type Writer = howdah_hfile::Writer<Box<dyn howdah_fs::Writer>>;

#[derive(Default)]
pub struct Files {
    /// The region of the last row.
    region: usize,
    open: Vec<(Vec<u8>, Writer, Path)>,
}

impl Files {
    /// Ends the files if the next row is in a later region.
    #[inline(always)]
    pub fn move_to(&mut self, row: &[u8], plan: &Plan, task: &mut Task) -> Result<()> {
        if plan.splits.get(self.region).is_some_and(|end| row >= &end[..]) {
            self.region = plan.splits.partition_point(|split| &split[..] <= row);
            self.end(task)?;
        }
        Ok(())
    }

    /// The family's file, which is begun if need be.
    #[inline(always)]
    pub fn of(&mut self, family: &[u8], plan: &Plan, task: &mut Task) -> Result<&mut Writer> {
        // Names are a few bytes long, which is not worth a call.
        let is_it = |name: &[u8]| name.len() == family.len() && name.iter().zip(family).all(|(a, b)| a == b);
        let index = match self.open.iter().position(|(name, ..)| is_it(name)) {
            Some(index) => index,
            None => self.begin(family, plan, task)?,
        };
        Ok(&mut self.open[index].1)
    }

    #[cold]
    fn begin(&mut self, family: &[u8], plan: &Plan, task: &mut Task) -> Result<usize> {
        let (name, options) = plan.files_of(family)?;
        let folder = task.output_folder().join(&name);
        folder.mkdirs()?;
        // As with HBase's names, the files of several runs can be put in one folder.
        let [high, low] = [0, 1].map(|half| RandomState::new().hash_one(half));
        let path = folder.join(&format!("{high:016x}{low:016x}"));
        self.open.push((family.into(), Writer::new(path.create()?, &options)?, path));
        Ok(self.open.len() - 1)
    }

    pub fn end(&mut self, task: &mut Task) -> Result<()> {
        for (_, writer, path) in self.open.drain(..) {
            let (file, summary) = writer.finish()?;
            if summary.cells == 0 {
                path.delete()?;
                continue;
            }
            task.add_output_file(file, summary.len)?;
            task.count(COUNTERS, "HFiles", 1)?;
        }
        Ok(())
    }
}
