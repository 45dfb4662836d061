//! Hadoop's `*-default.xml` files without their prose.
//!
//! Each `new Configuration()` parses them again, and a job makes a dozen before the JIT has warmed up. Three quarters
//! of their bytes are descriptions and comments.

use std::path::PathBuf;

use roxmltree::{Document, Node};

use crate::Jar;

const FILES: [&str; 3] = ["core-default.xml", "mapred-default.xml", "yarn-default.xml"];

/// The name and the shorter text of each. Any that cannot be read is left for the JVM to find.
pub(crate) fn shortened(hadoop: &[PathBuf]) -> Vec<(String, Vec<u8>)> {
    let mut jars: Vec<_> = hadoop.iter().filter_map(|jar| Jar::open(jar).ok()).collect();
    let file = |name: &str| {
        let text = jars.iter_mut().find_map(|jar| jar.entry(name).transpose())?.ok()?;
        Some((name.to_owned(), shorten(str::from_utf8(&text).ok()?)?.into_bytes()))
    };
    FILES.into_iter().filter_map(file).collect()
}

fn shorten(text: &str) -> Option<String> {
    let is_field = |node: Node| node.has_tag_name("name") || node.has_tag_name("value");
    let is_layout = |node: Node| node.is_text() && node.text().is_some_and(|text| text.trim().is_empty());
    let (document, mut short, mut done) = (Document::parse(text).ok()?, String::new(), 0);
    for node in document.descendants().filter(|node| !node.ancestors().any(is_field)) {
        if node.range().start >= done && (node.is_comment() || node.has_tag_name("description") || is_layout(node)) {
            short += &text[done..node.range().start];
            done = node.range().end;
        }
    }
    Some(short + &text[done..])
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_prose_goes() {
        let text = "<!-- a --><c>\n <property>\n  <name>n</name><value> </value><tag>t</tag>\n  \
                    <description>d <!-- e --> <b>f</b></description>\n </property>\n</c>";
        let short = "<c><property><name>n</name><value> </value><tag>t</tag></property></c>";
        assert_eq!(super::shorten(text).unwrap(), short);
    }
}
