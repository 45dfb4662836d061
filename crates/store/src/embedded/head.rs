//! The words that all users of a folder share, and the lock that its writers take.
//!
//! They are a mapped file that is never synced. So after a power loss they are old, or zero; whoever opens the folder
//! takes them only as a lower bound, and only if their check word agrees.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use howdah_fs::{Beacon, Lock, Path};

use crate::Result;

/// What is durable.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Tip {
    /// The number of the manifest.
    pub manifest: u64,
    /// The end of the log, counting the bytes of all the logs that there have been.
    pub position: u64,
}

impl Tip {
    fn check(self) -> u64 {
        1 << 32 | u64::from(crc_fast::crc32_iscsi([self.manifest, self.position].map(u64::to_le_bytes).as_flattened()))
    }
}

enum Word {
    Manifest,
    Position,
    Check,
    /// Not zero from before a change touches the disk until it is published.
    Unfinished,
    Dropped,
}

pub struct Head {
    beacon: Box<dyn Beacon>,
    path: Path,
}

impl Head {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("head");
        Ok(Self { beacon: path.beacon()?, path })
    }

    /// Waits for the lock. It excludes other handles, but not other threads on this one.
    pub fn lock(&self) -> Result<Lock> {
        Ok(self.beacon.lock().map_err(|cause| howdah_fs::Error::new("lock", &self.path, cause))?)
    }

    /// The position is read first, so that the manifest is one that lists the log in which it lies.
    #[inline]
    pub fn tip(&self) -> Tip {
        let position = self.word(Word::Position).load(SeqCst);
        Tip { position, manifest: self.word(Word::Manifest).load(SeqCst) }
    }

    /// The tip, if it is one that was once published. The caller holds the lock.
    pub fn lower_bound(&self) -> Option<Tip> {
        Some(self.tip()).filter(|tip| tip.check() == self.word(Word::Check).load(SeqCst))
    }

    pub fn begin_change(&self) {
        self.word(Word::Unfinished).store(1, SeqCst);
    }

    pub fn is_unfinished(&self) -> bool {
        self.word(Word::Unfinished).load(SeqCst) != 0
    }

    pub fn publish(&self, tip: Tip) {
        self.word(Word::Manifest).store(tip.manifest, SeqCst);
        self.word(Word::Position).store(tip.position, SeqCst);
        self.word(Word::Check).store(tip.check(), SeqCst);
        self.word(Word::Unfinished).store(0, SeqCst);
    }

    pub fn set_dropped(&self, is_dropped: bool) {
        self.word(Word::Dropped).store(is_dropped.into(), SeqCst);
    }

    #[inline]
    pub fn is_dropped(&self) -> bool {
        self.word(Word::Dropped).load(SeqCst) != 0
    }

    #[inline]
    fn word(&self, word: Word) -> &AtomicU64 {
        &self.beacon.words()[word as usize]
    }
}
