//! Keeps secrets out of logs, job records and errors.

use std::sync::LazyLock;

use regex_lite::{Regex, RegexBuilder};

use crate::values::list_items;
use crate::{Configuration, current_name};

const MASK: &str = "<redacted>";

/// The key that lists more patterns for secret keys.
const SENSITIVE_KEYS: &str = "hadoop.security.sensitive-config-keys";

/// Hadoop's default for [`SENSITIVE_KEYS`], with its patterns for one store folded together.
static ALWAYS_SENSITIVE: LazyLock<Regex> = LazyLock::new(|| {
    built_in(concat!(
        r"(?i)(secret|password|credential|ssl.keystore.pass)$|oauth.*(secret|password|token)",
        r"|fs.s3a.*(encryption.(key|algorithm)|secret.key|session.(key|token))",
        r"|fs.azure.account.key|fs.(azure|adl).oauth2|fs.gs.(encryption|proxy|auth)",
        r"|hadoop.security.sensitive-config-keys",
    ))
});

/// `://user:password@`, or Oracle's `user/password@`. It runs to the last `@`, since people leave `/` and `@` in
/// passwords unescaped.
static USER_INFO: LazyLock<Regex> = LazyLock::new(|| built_in(r"(://[^/:\s]*:|jdbc:oracle:\w+:[^/@\s]*/)\S*@"));

/// `password=...` among the parameters of a JDBC or HTTP URL, or of a command line.
static PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| built_in(r"(?i)((?:password|passwd|pwd|secret|secret.?key|token)=)(?:\{[^}]*\}|[^&;\s]*)"));

fn built_in(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a built-in pattern is valid")
}

/// `text` with the password of any URL in it masked, whether before an `@` or as a parameter.
pub fn redact_url(text: &str) -> String {
    let mut text = text.to_owned();
    if text.contains('@') {
        text = USER_INFO.replace_all(&text, format!("${{1}}{MASK}@")).into_owned();
    }
    if text.contains('=') {
        text = PARAMETER.replace_all(&text, format!("${{1}}{MASK}")).into_owned();
    }
    text
}

impl Configuration {
    /// `value` as it may be shown: masked whole if `key` is sensitive, else with passwords in URLs masked.
    ///
    /// A key is sensitive if, in any case, it matches one of Hadoop's default patterns or one that
    /// `hadoop.security.sensitive-config-keys` lists.
    pub fn redact(&self, key: &str, value: &str) -> String {
        self.redactor()(key, value)
    }

    /// The pairs of [`iter`](Self::iter), as they may be shown.
    pub fn redacted(&self) -> impl Iterator<Item = (&str, String)> {
        let redact = self.redactor();
        self.iter().map(move |(key, value)| (key, redact(key, value)))
    }

    fn redactor(&self) -> impl Fn(&str, &str) -> String {
        let patterns = list_items(self.get_raw(SENSITIVE_KEYS).unwrap_or_default());
        let listed: Vec<_> = patterns.map(|item| RegexBuilder::new(item).case_insensitive(true).build()).collect();
        move |key, value| {
            // A pattern that does not compile might have meant any key.
            let matches = |key| {
                ALWAYS_SENSITIVE.is_match(key)
                    || listed.iter().any(|re| re.as_ref().map_or(true, |re| re.is_match(key)))
            };
            if matches(key) || matches(current_name(key)) { MASK.to_owned() } else { redact_url(value) }
        }
    }
}
