//! Finding the user's JDK, where possible without starting it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::{Error, Result, variable};

const OLDEST: u32 = 8;

#[derive(Clone, Debug)]
pub(crate) struct Jdk {
    pub(crate) home: PathBuf,
    /// The feature release: 8, 11, 17...
    pub(crate) version: u32,
}

impl Jdk {
    /// The JDK in `JAVA_HOME`, or else that of the `java` on the `PATH`.
    pub(crate) fn find() -> Result<Jdk> {
        let java = match variable("JAVA_HOME") {
            Some(home) => fs::canonicalize(Path::new(&home).join("bin/java"))
                .map_err(|_| Error::NoJdk(format!("JAVA_HOME is {}, which has no bin/java", home.display())))?,
            None => env::split_paths(&variable("PATH").unwrap_or_default())
                .find_map(|folder| fs::canonicalize(folder.join("java")).ok().filter(|java| java.is_file()))
                .ok_or_else(|| Error::NoJdk("there is no `java` on the PATH".into()))?,
        };
        let jdk = Self::around(&java).or_else(|| Self::behind(&java));
        match jdk.ok_or_else(|| Error::NoJdk(format!("{} does not start one", java.display())))? {
            Jdk { home, version } if version < OLDEST => {
                Err(Error::NoJdk(format!("{} is version {version}", home.display())))
            }
            jdk if !jdk.tool("javac").is_file() => {
                Err(Error::NoJdk(format!("{} is only a runtime, with no javac", jdk.home.display())))
            }
            jdk => Ok(jdk),
        }
    }

    pub(crate) fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }

    /// The JDK that holds `java`, by its `release` file.
    fn around(java: &Path) -> Option<Jdk> {
        let home = without_jre(java.parent()?.parent()?);
        let release = fs::read_to_string(home.join("release")).ok()?;
        Some(Jdk { home: home.into(), version: feature_release(value(&release, "JAVA_VERSION")?)? })
    }

    /// The JDK that `java` starts, if that is a stand-in, as on macOS and under version managers.
    fn behind(java: &Path) -> Option<Jdk> {
        let output = Command::new(java).args(["-XshowSettings:properties", "-version"]).stdin(Stdio::null()).output();
        let properties = String::from_utf8(output.ok()?.stderr).ok()?;
        let home = without_jre(Path::new(value(&properties, "java.home")?));
        Some(Jdk { home: home.into(), version: feature_release(value(&properties, "java.version")?)? })
    }
}

/// Java 8 has its runtime in a subfolder.
fn without_jre(home: &Path) -> &Path {
    home.parent().filter(|_| home.ends_with("jre")).unwrap_or(home)
}

fn value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (_, value) = text.lines().filter_map(|line| line.split_once('=')).find(|(name, _)| name.trim() == key)?;
    Some(value.trim().trim_matches('"'))
}

fn feature_release(version: &str) -> Option<u32> {
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_numbering_are_read() {
        let read = |release| value(release, "JAVA_VERSION").and_then(feature_release);
        assert_eq!(read("JAVA_VERSION_DATE=\"2025-04-15\"\nJAVA_VERSION=\"17.0.15\"\n"), Some(17));
        assert_eq!(read("JAVA_VERSION=\"1.8.0_452\""), Some(8));
        assert_eq!(read("    JAVA_VERSION = 26-ea"), Some(26));
        assert_eq!(read("JAVA_VERSION=\"\""), None);
    }
}
