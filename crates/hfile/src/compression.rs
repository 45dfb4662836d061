//! The codecs of blocks. They are Hadoop's, except that zstd comes in two forms.
//!
//! HBase's own zstd codecs wrap zstd frames in Hadoop's block framing, and Hadoop's native codec writes bare frames.
//! Both are read, and the first is written.

use std::io;

use howdah_fs::codec::Codec;

use crate::Compression;
use crate::input::Input;

const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// The plain bytes in a zstd frame. Packed or plain, it must fit in the 256 KiB buffers of HBase's codec.
const ZSTD_CHUNK: usize = 128 << 10;

impl Compression {
    fn codec(self) -> Option<Codec> {
        match self {
            Self::None => None,
            Self::Gz => Some(Codec::Gzip),
            Self::Snappy => Some(Codec::Snappy),
            Self::Lz4 => Some(Codec::Lz4),
            Self::Zstd => Some(Codec::Zstd),
        }
    }

    /// Packs the bytes of `out` from `start` on, in place.
    pub(crate) fn pack(self, out: &mut Vec<u8>, start: usize, plain: &mut Vec<u8>) -> io::Result<()> {
        let Some(codec) = self.codec() else { return Ok(()) };
        plain.clear();
        plain.extend_from_slice(&out[start..]);
        out.truncate(start);
        if codec != Codec::Zstd {
            return codec.compress(plain, out);
        }
        for chunk in plain.chunks(ZSTD_CHUNK) {
            out.extend((chunk.len() as u32).to_be_bytes());
            let frame = out.len() + 4;
            out.resize(frame, 0);
            codec.compress(chunk, out)?;
            let size = (out.len() - frame) as u32;
            out[frame - 4..frame].copy_from_slice(&size.to_be_bytes());
        }
        Ok(())
    }

    /// The plain form of `packed`, which is in `plain` unless it is `packed` itself.
    pub(crate) fn unpack<'a>(self, packed: &'a [u8], plain: &'a mut Vec<u8>, limit: usize) -> io::Result<&'a [u8]> {
        let Some(codec) = self.codec() else { return Ok(packed) };
        plain.clear();
        if codec != Codec::Zstd || packed.starts_with(ZSTD_MAGIC) {
            codec.decompress(packed, plain, limit)?;
            return Ok(plain);
        }
        let malformed = || io::Error::new(io::ErrorKind::InvalidData, "the framing of the zstd data is malformed");
        let mut input = Input(packed);
        while !input.0.is_empty() {
            let end = plain.len() + input.u32().ok_or_else(malformed)?;
            while plain.len() < end {
                let frame = input.u32().and_then(|size| input.take(size)).ok_or_else(malformed)?;
                let room = limit - plain.len();
                codec.decompress(frame, plain, room)?;
            }
        }
        Ok(plain)
    }
}
