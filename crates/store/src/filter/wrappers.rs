//! `SKIP` and `WHILE`. They pass on only the questions that HBase's pass on, and no hints.

use super::{Shown, Sieve, Verdict};
use crate::{Cell, Result};

pub(super) struct Skip {
    inner: Box<dyn Sieve>,
    has_failed: bool,
}

impl Skip {
    pub(super) fn new(inner: Box<dyn Sieve>) -> Self {
        Self { inner, has_failed: false }
    }
}

impl Sieve for Skip {
    fn begin_row(&mut self, row: &[u8]) {
        self.inner.begin_row(row);
        self.has_failed = false;
    }

    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        self.inner.judge(cell).inspect(|&verdict| self.has_failed |= verdict != Verdict::INCLUDE)
    }

    fn transform(&self, value: &mut Shown) {
        self.inner.transform(value);
    }

    fn rejects_row(&mut self) -> bool {
        self.has_failed
    }
}

pub(super) struct While {
    inner: Box<dyn Sieve>,
    has_failed: bool,
}

impl While {
    pub(super) fn new(inner: Box<dyn Sieve>) -> Self {
        Self { inner, has_failed: false }
    }
}

impl Sieve for While {
    fn begin_row(&mut self, row: &[u8]) {
        self.inner.begin_row(row);
    }

    fn rejects_key(&mut self, row: &[u8]) -> Result<bool> {
        self.has_failed = self.is_done() || self.inner.rejects_key(row)?;
        Ok(self.has_failed)
    }

    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        self.inner.judge(cell).inspect(|&verdict| self.has_failed |= verdict != Verdict::INCLUDE)
    }

    fn transform(&self, value: &mut Shown) {
        self.inner.transform(value);
    }

    fn rejects_row(&mut self) -> bool {
        let rejects = self.inner.rejects_row();
        self.has_failed |= rejects;
        rejects
    }

    fn is_done(&self) -> bool {
        self.has_failed || self.inner.is_done()
    }
}
