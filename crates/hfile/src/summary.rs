//! What identifies a file.

/// What a writer knows when it finishes, and a reader on opening. For an intact file the two are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The size of the file.
    pub len: u64,
    /// The number of cells.
    pub cells: u64,
    /// Empty if there are no cells.
    pub first_row: Vec<u8>,
    /// Empty if there are no cells.
    pub last_row: Vec<u8>,
    /// The CRC32C of the trailer, which is all that the format leaves without a checksum.
    pub unprotected_crc: u32,
}
