//! Each byte of each file changed or cut off: an error that names the file, or the right answer.

use howdah_fs::{MemoryFs, Path};
use howdah_store::*;

use crate::{Time, all_versions, contents, files, name, open, put, show, store_with};

const ROOT: &str = "/home/tables";

/// A store with an HFile of several blocks, and a log of three records.
fn small_store() -> MemoryFs {
    let (disk, _, table) = store_with(
        [Family::new("f")],
        Options { memstore_size: 1 << 20, file_size: 1 << 20, ..Time::default().tiny() },
    );
    for n in 0..9 {
        put(&*table, &format!("row{n} f:q {}", "v".repeat(n * 5))).unwrap();
        if n == 5 {
            table.flush().unwrap();
        }
    }
    disk
}

fn read_all(disk: &MemoryFs) -> Result<Vec<String>> {
    let table = open(&disk.path(ROOT))?.table(&name("t"))?;
    let (mut cells, mut row) = (contents(&*table)?, Row::new());
    for n in 0..10 {
        table.get(format!("row{n}").as_bytes(), &all_versions(), &mut row)?;
        cells.extend(show(&row));
    }
    Ok(cells)
}

fn rewrite(file: &Path, bytes: &[u8]) {
    file.delete().and_then(|()| file.write(bytes)).and_then(|()| file.join("..").sync_dir()).unwrap();
}

fn log(disk: &MemoryFs) -> Path {
    files(&disk.path(ROOT)).into_iter().find(|file| file.name().ends_with(".log")).unwrap()
}

#[test]
fn any_byte_may_be_flipped_or_cut() {
    let disk = small_store();
    let expected = read_all(&disk).unwrap();
    let checked: Vec<_> = files(&disk.path(ROOT)).into_iter().filter(|file| file.name() != "head").collect();
    assert_eq!(checked.len(), 4);
    for file in checked {
        let whole = file.read().unwrap();
        let flipped = |at: usize, bits: u8| [&whole[..at], &[whole[at] ^ bits], &whole[at + 1..]].concat();
        for (at, damaged) in (0..whole.len())
            .flat_map(|at| [(at, flipped(at, 1 << (at % 8))), (at, flipped(at, 0xff)), (at, whole[..at].into())])
        {
            rewrite(&file, &damaged);
            match read_all(&disk) {
                Ok(cells) => assert_eq!(cells, expected, "{file} at {at}"),
                Err(Error::Damaged(message)) => {
                    assert!(message.contains(&file.to_string()), "{file} at {at}: {message}")
                }
                Err(error) => panic!("{file} at {at}: {error}"),
            }
            assert!(file.read().unwrap() == damaged, "{file} at {at}: a damaged file must be left as it is");
        }
        file.delete().unwrap();
        assert!(read_all(&disk).unwrap_err().to_string().contains(&file.to_string()));
        file.write(&whole).unwrap();
        assert_eq!(read_all(&disk).unwrap(), expected);
    }
}

/// After a power loss the head may say nothing of how long the log is.
#[test]
fn a_torn_tail_is_told_from_damage_without_the_head() {
    let (expected, whole) = (read_all(&small_store()).unwrap(), log(&small_store()).read().unwrap());
    let without_last: Vec<_> = expected.into_iter().filter(|cell| !cell.starts_with("row8")).collect();
    let last_record = whole.len() - (20 + 22 + "row8fq".len() + 40);
    for at in 8..whole.len() {
        let (disk, mut bytes) = (small_store(), whole.clone());
        bytes[at] ^= 0x10;
        rewrite(&log(&disk), &bytes);
        disk.restart(0);
        match read_all(&disk) {
            Ok(cells) => assert!(at >= last_record && cells == without_last, "at {at}"),
            Err(error) => {
                assert!(at < last_record && error.to_string().contains(".log is damaged"), "at {at}: {error}")
            }
        }
    }
}
