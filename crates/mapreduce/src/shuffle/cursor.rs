//! Reading one key range of one run, through a window that stays in the cache.

use std::sync::Arc;

use howdah_fs::ReadAt;

use super::KeyRange;
use super::record::Layout;
use super::run::Run;
use crate::execute::Runtime;
use crate::scan::simd::prefetch;
use crate::{Error, Result};

const AHEAD: usize = 192;

pub struct Cursor<'a> {
    window: Vec<u8>,
    /// Where the current record starts in the window, and where its parts are.
    start: usize,
    pub layout: Layout,
    /// The offsets in the run of the window's start, and of the end of what may belong to the range.
    window_offset: u64,
    end_offset: u64,
    /// The records before this offset are known to be below the end of the range.
    safe_offset: u64,
    below: &'a [u8],
    source: (Arc<dyn ReadAt>, u64),
    window_len: usize,
    runtime: &'a Runtime,
    /// What has been passed is added to the job's progress from this offset on.
    progress_offset: Option<u64>,
}

impl<'a> Cursor<'a> {
    /// A cursor on the first record of the range, if the run has one.
    pub fn open(
        run: &Run,
        range: &'a KeyRange,
        window_len: usize,
        runtime: &'a Runtime,
        shows_progress: bool,
    ) -> Result<Option<Self>> {
        let from = run.index.locate(&range.from).start;
        let to = range.to.as_ref().map_or(run.index.len()..run.index.len(), |to| run.index.locate(to));
        if from >= to.end {
            return Ok(None);
        }
        let mut cursor = Self {
            window: Vec::new(),
            start: 0,
            layout: Layout::default(),
            window_offset: from,
            end_offset: to.end,
            safe_offset: to.start,
            below: range.to.as_deref().unwrap_or_default(),
            source: run.open()?,
            window_len,
            runtime,
            progress_offset: shows_progress.then_some(from),
        };
        while cursor.advance()? {
            if *cursor.key() >= *range.from {
                return Ok(Some(cursor));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    pub fn key(&self) -> &[u8] {
        &self.window[self.layout.key_range()]
    }

    #[inline(always)]
    pub fn values(&self) -> &[u8] {
        &self.window[self.layout.values..self.layout.end]
    }

    #[inline(always)]
    pub fn record(&self) -> &[u8] {
        &self.window[self.start..self.layout.end]
    }

    /// Moves to the next record, and tells whether the range has one.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<bool> {
        self.start = self.layout.end;
        // Among many runs, the processor cannot tell that each is read in order.
        prefetch(self.window.as_ptr().wrapping_add(self.start + AHEAD));
        match Layout::read(&self.window, self.start) {
            Some(layout) if layout.end <= self.window.len() => self.layout = layout,
            _ if self.refill()? => {}
            _ => return Ok(false),
        }
        Ok(self.window_offset + (self.start as u64) < self.safe_offset || self.key() < self.below)
    }

    /// Slides the window until it holds the record at `start`.
    #[cold]
    fn refill(&mut self) -> Result<bool> {
        self.runtime.check()?;
        self.window_offset += self.start as u64;
        if let Some(counted) = &mut self.progress_offset {
            let passed = self.window_offset.min(self.safe_offset).max(*counted);
            self.runtime.progress.advance(passed - std::mem::replace(counted, passed));
        }
        let mut filled = self.window.len() - self.start;
        self.window.copy_within(self.start.., 0);
        self.start = 0;

        let left = usize::try_from(self.end_offset - self.window_offset).unwrap_or(usize::MAX);
        let mut wanted = self.window_len.max(2 * filled);
        while filled < left {
            self.window.resize(wanted.min(left), 0);
            let (source, run_start) = &self.source;
            let read = source.read_exact_at(&mut self.window[filled..], run_start + self.window_offset + filled as u64);
            read.map_err(|cause| Error::new(format!("cannot read the shuffle's file: {cause}")))?;
            filled = self.window.len();
            match Layout::read(&self.window, 0) {
                Some(layout) if layout.end <= filled => {
                    self.layout = layout;
                    return Ok(true);
                }
                layout => wanted = layout.map_or(2 * filled, |layout| layout.end),
            }
        }
        if left > 0 {
            Err(Error::new("a shuffle file is damaged; check the disk, and run the job again"))
        } else {
            Ok(false)
        }
    }
}
