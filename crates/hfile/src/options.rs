//! How a file's blocks are stored. Each choice prints and parses as HBase's name for it.

use std::fmt;
use std::str::FromStr;

macro_rules! choices {
    ($(#[$doc:meta])* $choice:ident { $($variant:ident = $name:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs)]
        pub enum $choice { $($variant),* }

        impl $choice {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $name),* })
            }
        }

        impl FromStr for $choice {
            type Err = String;

            fn from_str(name: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|choice| choice.to_string().eq_ignore_ascii_case(name));
                found.copied().ok_or_else(|| format!("`{name}` is not supported; use one of {}", [$($name),*].join(", ")))
            }
        }
    };
}

choices! {
    /// The codec of each block.
    Compression { None = "NONE", Gz = "GZ", Snappy = "SNAPPY", Lz4 = "LZ4", Zstd = "ZSTD" }
}

choices! {
    /// How the cells of a data block are laid out.
    Encoding { None = "NONE", Prefix = "PREFIX", Diff = "DIFF", FastDiff = "FAST_DIFF", RowIndexV1 = "ROW_INDEX_V1" }
}

choices! {
    /// What a file's Bloom filter holds.
    Bloom { None = "NONE", Row = "ROW", RowCol = "ROWCOL" }
}
