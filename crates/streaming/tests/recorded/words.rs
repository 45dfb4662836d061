//! Reads the tables that `Record.java` writes.

/// The words of a row, in which `%XX` is a byte.
pub fn words(row: &str) -> Vec<Vec<u8>> {
    let decode = |word: &str| {
        let mut pieces = word.split('%');
        let mut bytes = Vec::from(pieces.next().unwrap());
        for piece in pieces {
            bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
            bytes.extend(piece[2..].bytes());
        }
        bytes
    };
    row.split(' ').map(decode).collect()
}
