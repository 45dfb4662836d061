//! A file that processes map, to share a few words of memory.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapOptions, MmapRaw};

use crate::{Beacon, Lock};

type Words = [AtomicU64; 8];

pub(super) struct LocalBeacon {
    file: Arc<File>,
    map: MmapRaw,
}

impl LocalBeacon {
    pub(super) fn open(path: &str) -> io::Result<Self> {
        let file = Arc::new(File::options().read(true).write(true).create(true).truncate(false).open(path)?);
        if is_remote(&file)? {
            let problem =
                "it is on a network file system, whose locks and mapped files cannot be relied on; use a local disk";
            return Err(io::Error::new(io::ErrorKind::Unsupported, problem));
        }
        let is_short = || file.metadata().map(|metadata| metadata.len() < size_of::<Words>() as u64);
        if is_short()? {
            let _lock = lock(&file)?;
            if is_short()? {
                // Real zeros and not a hole, so that a full disk is an error now and no signal later.
                file.write_all_at(&[0; size_of::<Words>()], 0)?;
            }
        }
        Ok(Self { map: MmapOptions::new().len(size_of::<Words>()).map_raw(&*file)?, file })
    }
}

impl Beacon for LocalBeacon {
    #[allow(unsafe_code)]
    fn words(&self) -> &Words {
        // SAFETY: the mapping is aligned, as long as the words, and lives as long as `self`. Any bits are valid in an
        // atomic, and other processes change them only through atomics too.
        unsafe { &*self.map.as_ptr().cast() }
    }

    fn lock(&self) -> io::Result<Lock> {
        lock(&self.file)
    }
}

fn lock(file: &Arc<File>) -> io::Result<Lock> {
    struct Unlock(Arc<File>);

    impl Drop for Unlock {
        fn drop(&mut self) {
            let _ = self.0.unlock();
        }
    }

    loop {
        match file.lock() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            locked => return locked.map(|()| Lock::new(Unlock(file.clone()))),
        }
    }
}

/// NFS, SMB, CIFS, SMB2, 9P, FUSE, AFS and Ceph.
#[cfg(target_os = "linux")]
fn is_remote(file: &File) -> io::Result<bool> {
    const KINDS: [u32; 8] =
        [0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x0102_1997, 0x6573_5546, 0x5346_414f, 0x00c3_6400];
    Ok(KINDS.contains(&(rustix::fs::fstatfs(file)?.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_remote(file: &File) -> io::Result<bool> {
    const MNT_LOCAL: u32 = 0x1000;
    Ok(rustix::fs::fstatfs(file)?.f_flags & MNT_LOCAL == 0)
}
