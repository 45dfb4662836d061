//! Lists the files in `java/`, so that the crate can embed them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../java").canonicalize()?;
    println!("cargo::rerun-if-changed={}", root.display());
    let (mut files, mut folders) = (Vec::new(), Vec::from(["src", "resources", "stubs"].map(|name| root.join(name))));
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            // Editors and file managers leave hidden files.
            if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                if entry.path().is_dir() { &mut folders } else { &mut files }.push(entry.path());
            }
        }
    }
    files.sort();
    let entry = |file: &PathBuf| format!("({:?}, include_str!({file:?})),", file.strip_prefix(&root).unwrap_or(file));
    let list = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("java.rs");
    fs::write(list, format!("&[{}]", files.iter().map(entry).collect::<String>()))
}
