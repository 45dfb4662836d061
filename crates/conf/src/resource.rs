//! Reads Hadoop's XML configuration files.
//!
//! ```xml
//! <configuration xmlns:xi="http://www.w3.org/2001/XInclude">
//!   <property><name>a</name><value>1</value><final>true</final></property>
//!   <property name="b" value="2"/>
//!   <xi:include href="more.xml"><xi:fallback/></xi:include>
//! </configuration>
//! ```
//!
//! As in Hadoop, a property counts at any depth, other elements are ignored, and an empty `<value>` sets nothing.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use roxmltree::{Document, Node, ParsingOptions};

use crate::{Error, Result, Uri, redact_url};

/// The most bytes in a file and all that it includes.
const MAX_BYTES: u64 = 16 << 20;
/// The most files that one file may include, directly or not. This also ends a cycle.
const MAX_INCLUDES: usize = 64;

pub(crate) struct Property {
    pub(crate) name: String,
    pub(crate) value: Option<String>,
    pub(crate) is_final: bool,
}

/// The properties of `file` and of what it includes, in order.
pub(crate) fn read(file: &Path) -> Result<Vec<Property>> {
    let folder = file.parent().unwrap_or(file).to_owned();
    let mut loader = Loader { folder, properties: Vec::new(), bytes_left: MAX_BYTES, includes_left: MAX_INCLUDES };
    let action = "read the configuration file";
    let text = loader.read_text(file).map_err(|cause| Error::Io { action, path: file.into(), cause })?;
    loader.parse(file, &text)?;
    Ok(loader.properties)
}

struct Loader {
    /// The first file's folder. Hadoop looks there for every relative include, however deep.
    folder: PathBuf,
    properties: Vec<Property>,
    bytes_left: u64,
    includes_left: usize,
}

impl Loader {
    fn read_text(&mut self, file: &Path) -> io::Result<String> {
        let mut bytes = Vec::new();
        File::open(file)?.take(self.bytes_left + 1).read_to_end(&mut bytes)?;
        let too_large = || io::Error::other(format!("a configuration is limited to {} MiB", MAX_BYTES >> 20));
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        decode(bytes).ok_or_else(|| io::Error::other("its encoding is not understood; save it as UTF-8"))
    }

    fn parse(&mut self, file: &Path, text: &str) -> Result<()> {
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(text, options).map_err(|e| syntax_error(file, text, &e))?;
        let mut stack = vec![document.root_element()];
        while let Some(node) = stack.pop() {
            let container = match node.tag_name().name() {
                "include" => self.include(file, node)?,
                "property" => {
                    self.properties.extend(property(node));
                    Some(node)
                }
                _ => Some(node),
            };
            stack.extend(container.iter().flat_map(|node| node.children().rev()).filter(Node::is_element));
        }
        Ok(())
    }

    /// Reads the file that `node` names. If it is absent, returns the fallback to read in its place.
    fn include<'a, 'x>(&mut self, file: &Path, node: Node<'a, 'x>) -> Result<Option<Node<'a, 'x>>> {
        let fail = |problem: String| {
            let line = node.document().text_pos_at(node.range().start).row;
            Error::Malformed { path: file.into(), line, problem }
        };
        let href = node.attribute("href").ok_or_else(|| fail("<include> needs an href".into()))?;
        let uri = Uri::parse(href);
        if uri.scheme.is_some() && !uri.is_local() {
            return Err(fail(format!("cannot include {}: only local files can be included", redact_url(href))));
        }
        let too_many = || fail(format!("more than {MAX_INCLUDES} files are included; does one include itself?"));
        self.includes_left = self.includes_left.checked_sub(1).ok_or_else(too_many)?;
        let included = self.folder.join(uri.path);
        let fallback = node.children().find(|child| child.tag_name().name() == "fallback");
        match self.read_text(&included) {
            Ok(text) => self.parse(&included, &text).map(|()| None),
            Err(e) if e.kind() == io::ErrorKind::NotFound && fallback.is_some() => Ok(fallback),
            Err(e) => Err(fail(format!("cannot include {}: {e}", included.display()))),
        }
    }
}

fn property(node: Node) -> Option<Property> {
    let field = |name: &str| {
        let elements = node.children().filter(|child| child.tag_name().name() == name);
        let mut texts = elements.map(|e| e.descendants().filter(Node::is_text).filter_map(|t| t.text()).collect());
        texts.rfind(|text: &String| !text.is_empty()).or_else(|| node.attribute(name).map(String::from))
    };
    Some(Property { name: field("name")?, value: field("value"), is_final: field("final").as_deref() == Some("true") })
}

/// UTF-16 with a byte-order mark, ISO-8859-1 where it is declared, and otherwise UTF-8.
fn decode(bytes: Vec<u8>) -> Option<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        char::decode_utf16(bytes[2..].as_chunks().0.iter().copied().map(unit)).map(Result::ok).collect()
    };
    let first_tag = bytes.split(|&byte| byte == b'>').next().unwrap_or_default().to_ascii_lowercase();
    let is_latin1 = first_tag.starts_with(b"<?xml") && first_tag.windows(10).any(|word| word == b"iso-8859-1");
    match bytes[..] {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ if is_latin1 => Some(bytes.into_iter().map(char::from).collect()),
        _ => String::from_utf8(bytes).ok(),
    }
}

/// The parser's own messages quote the text, which is often a password with a stray `&` or `<` in it.
fn syntax_error(file: &Path, text: &str, error: &roxmltree::Error) -> Error {
    use roxmltree::Error::*;
    let (line, last_line) = (error.pos().row, text.lines().count().max(1) as u32);
    let (line, problem) = match error {
        NoRootNode => (last_line, "there is no <configuration> element"),
        UnclosedRootNode | UnexpectedEndOfStream => (last_line, "the file ends before all its tags are closed"),
        UnexpectedCloseTag(..) => (line, "a closing tag does not match the tag that is open"),
        UnknownEntityReference(..) | MalformedEntityReference(_) => {
            (line, "& starts no known entity; write it as &amp;")
        }
        UnexpectedDeclaration(_) => (line, "nothing may come before <?xml, not even a blank line"),
        UnknownNamespace(..) => (line, "a prefix such as xi: is used without its xmlns declaration"),
        _ => (line, "this is not well-formed XML; in a value, write < as &lt;"),
    };
    Error::Malformed { path: file.into(), line, problem: problem.into() }
}
