//! Whose manners a command keeps.

/// It follows from the name that the binary was started under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Started as `howdah`.
    Howdah,
    /// Started as `hadoop`, `mapred` or another of Hadoop's names, perhaps by a tool that parses the log.
    Hadoop,
}
