//! `AND` and `OR`.

use super::assembly::Setting;
use super::{Filter, Jump, Reach, Shown, Sieve, Verdict};
use crate::{Cell, Key, Result};

pub(super) struct All {
    members: Vec<Conjunct>,
    setting: Setting,
    watches_rows: bool,
}

struct Conjunct {
    sieve: Box<dyn Sieve>,
    gives_hints: bool,
    /// Whether it answered the last cell with a hint.
    seeks: bool,
}

impl All {
    pub(super) fn new(filters: &[Filter], setting: Setting) -> Self {
        let member = |filter: &Filter| Conjunct {
            sieve: filter.sieve_within(setting),
            gives_hints: filter.gives_hints(),
            seeks: false,
        };
        let watches_rows = filters.iter().any(Filter::watches_rows);
        Self { members: filters.iter().map(member).collect(), setting, watches_rows }
    }
}

impl Sieve for All {
    fn begin_row(&mut self, row: &[u8]) {
        self.members.iter_mut().for_each(|member| member.sieve.begin_row(row));
    }

    fn rejects_key(&mut self, row: &[u8]) -> Result<bool> {
        let mut rejects = false;
        for member in &mut self.members {
            if member.sieve.is_done() {
                return Ok(true);
            }
            rejects |= member.sieve.rejects_key(row)?;
        }
        Ok(rejects && !self.members.iter().any(|member| member.gives_hints))
    }

    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        let (mut includes, mut reach, mut seeks) = (true, Reach::Cell, false);
        for member in &mut self.members {
            member.seeks = false;
            if includes {
                let verdict =
                    if member.sieve.is_done() { Verdict::Exclude(Reach::Family) } else { member.sieve.judge(cell)? };
                (includes, reach, member.seeks) =
                    (verdict.includes(), reach.max(verdict.reach()), verdict == Verdict::Seek);
            } else if member.gives_hints {
                member.seeks = member.sieve.judge(cell)? == Verdict::Seek;
            }
            seeks |= member.seeks;
        }
        Ok(if seeks { Verdict::Seek } else { Verdict::new(includes, reach) })
    }

    fn hint(&self) -> Option<&[u8]> {
        self.members.iter().filter(|member| member.seeks).filter_map(|member| member.sieve.hint()).max()
    }

    fn transform(&self, value: &mut Shown) {
        self.members.iter().for_each(|member| member.sieve.transform(value));
    }

    fn keeps(&self, cell: &Cell) -> bool {
        self.members.iter().all(|member| member.sieve.keeps(cell))
    }

    fn rejects_row(&mut self) -> bool {
        self.members.iter_mut().any(|member| member.sieve.rejects_row())
    }

    fn is_done(&self) -> bool {
        self.members.iter().any(|member| member.sieve.is_done())
    }

    fn jump(&self, row: &[u8]) -> Jump {
        let jumps = self.members.iter().map(|member| member.sieve.jump(row));
        let jumps = jumps.filter(|jump| *jump == Jump::End || !self.watches_rows);
        jumps.max_by(|a, b| a.compare(b, self.setting.is_reversed)).unwrap_or(Jump::Stay)
    }
}

pub(super) struct Any {
    members: Vec<Disjunct>,
    setting: Setting,
    /// The column of the last cell.
    family: Vec<u8>,
    qualifier: Vec<u8>,
}

struct Disjunct {
    sieve: Box<dyn Sieve>,
    /// What it said of the last cell.
    verdict: Verdict,
}

impl Disjunct {
    const UNASKED: Verdict = Verdict::Exclude(Reach::Cell);

    /// A member is not asked about a cell that it would have passed over if it were alone.
    fn standing_verdict(&self, key: &Key, is_same_family: bool, is_same_column: bool) -> Option<Verdict> {
        let reach = self.verdict.reach();
        match reach {
            _ if !is_same_family => None,
            _ if self.verdict == Verdict::Seek => (key.qualifier < self.sieve.hint()?).then_some(Verdict::Seek),
            Reach::Cell => None,
            Reach::Column if !is_same_column => None,
            Reach::Column | Reach::Family => Some(Verdict::Exclude(reach)),
        }
    }
}

impl Any {
    pub(super) fn new(filters: &[Filter], setting: Setting) -> Self {
        let member = |filter: &Filter| Disjunct { sieve: filter.sieve_within(setting), verdict: Disjunct::UNASKED };
        Self { members: filters.iter().map(member).collect(), setting, family: Vec::new(), qualifier: Vec::new() }
    }
}

impl Sieve for Any {
    fn begin_row(&mut self, row: &[u8]) {
        for member in &mut self.members {
            member.sieve.begin_row(row);
            member.verdict = Disjunct::UNASKED;
        }
    }

    fn rejects_key(&mut self, row: &[u8]) -> Result<bool> {
        let mut live = self.members.iter_mut().filter(|member| !member.sieve.is_done());
        live.try_fold(true, |rejects, member| Ok(member.sieve.rejects_key(row)? && rejects))
    }

    fn judge(&mut self, cell: &Cell) -> Result<Verdict> {
        let key = &cell.key;
        let (is_same_family, is_same_column) = (key.family == self.family, key.qualifier == self.qualifier);
        key.family.clone_into(&mut self.family);
        key.qualifier.clone_into(&mut self.qualifier);
        let mut merged = None;
        for member in &mut self.members {
            if member.sieve.is_done() {
                member.verdict = Disjunct::UNASKED;
                continue;
            }
            member.verdict = match member.standing_verdict(key, is_same_family, is_same_column) {
                Some(verdict) => verdict,
                None => member.sieve.judge(cell)?,
            };
            merged = Some(match (merged, member.verdict) {
                (None | Some(Verdict::Seek), Verdict::Seek) => Verdict::Seek,
                (None, only) => only,
                (Some(Verdict::Exclude(Reach::Family)), other) | (Some(other), Verdict::Exclude(Reach::Family))
                    if self.setting.is_stateless =>
                {
                    other
                }
                (Some(a), b) => Verdict::new(a.includes() || b.includes(), a.reach().min(b.reach())),
            });
        }
        Ok(merged.unwrap_or(Disjunct::UNASKED))
    }

    fn hint(&self) -> Option<&[u8]> {
        let seeking = self.members.iter().filter(|member| member.verdict == Verdict::Seek);
        seeking.map(|member| member.sieve.hint()).min().flatten()
    }

    fn transform(&self, value: &mut Shown) {
        self.members.iter().filter(|member| member.verdict.includes()).for_each(|member| member.sieve.transform(value));
    }

    fn keeps(&self, cell: &Cell) -> bool {
        self.members.iter().all(|member| member.sieve.keeps(cell))
    }

    fn rejects_row(&mut self) -> bool {
        self.members.iter_mut().all(|member| member.sieve.rejects_row())
    }

    fn is_done(&self) -> bool {
        self.members.iter().all(|member| member.sieve.is_done())
    }

    fn jump(&self, row: &[u8]) -> Jump {
        Jump::nearest(self.members.iter().map(|member| member.sieve.jump(row)), self.setting.is_reversed)
    }
}
