//! The jars that Howdah fetches, as `pins.txt` lists them.

/// One jar in a Maven repository.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin<'a> {
    pub(crate) group: &'a str,
    pub(crate) artifact: &'a str,
    pub(crate) version: &'a str,
    pub(crate) size: u64,
    pub(crate) sha256: &'a str,
}

impl Pin<'static> {
    /// The jars of one set, in the order of the classpath.
    pub(crate) fn set(name: &str) -> Vec<Self> {
        let pin = |line: &'static str| match line.split([' ', ':']).collect::<Vec<_>>()[..] {
            [set, group, artifact, version, size, sha256] if set == name => {
                Some(Pin { group, artifact, version, size: size.parse().ok()?, sha256 })
            }
            _ => None,
        };
        include_str!("pins.txt").lines().filter_map(pin).collect()
    }

    /// Hadoop's jars for this feature release of Java.
    pub(crate) fn hadoop(java: u32) -> Vec<Self> {
        let newer = if java >= 23 { Self::set("java23") } else { Vec::new() };
        let choose = |pin: Self| newer.iter().copied().find(|new| new.artifact == pin.artifact).unwrap_or(pin);
        Self::set("hadoop").into_iter().map(choose).collect()
    }
}

impl Pin<'_> {
    pub(crate) fn file_name(&self) -> String {
        format!("{}-{}.jar", self.artifact, self.version)
    }

    /// Its place in a repository.
    pub(crate) fn path(&self) -> String {
        format!("{}/{}/{}/{}", self.group.replace('.', "/"), self.artifact, self.version, self.file_name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_a_pin() {
        let pins = ["hadoop", "java23", "examples", "hbase1", "hbase2"].map(Pin::set).concat();
        assert_eq!(pins.len(), include_str!("pins.txt").lines().filter(|line| !line.starts_with('#')).count());
        assert!(pins.iter().all(|pin| pin.sha256.len() == 64 && pin.size > 0));
    }

    #[test]
    fn a_new_java_gets_a_newer_core() {
        let names = |java| Pin::hadoop(java).iter().map(Pin::file_name).collect::<Vec<_>>();
        assert_eq!((&*names(21)[0], &*names(25)[0]), ("hadoop-common-3.4.2.jar", "hadoop-common-3.4.3.jar"));
        assert_eq!(names(21).len(), names(25).len());
    }
}
