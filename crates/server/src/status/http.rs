//! Requests, which `httparse` reads, and responses.

use std::io::{self, IoSlice};
use std::net::IpAddr;

use crate::net::{Input, Output, garbage};

/// The most bytes of a request's head. The longest row key fits, with each byte escaped.
const MAX_HEAD: usize = 256 << 10;
const MAX_HEADERS: usize = 100;

/// Should stored text ever get into a page as markup, it could still run nothing and load nothing.
const POLICY: &str = "\
    Content-Security-Policy: default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; \
    base-uri 'none'; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: no-referrer\r\nCache-Control: no-store\r\nAllow: GET, HEAD\r\n";

pub type Result<T> = std::result::Result<T, Problem>;

pub struct Request {
    method: String,
    pub path: String,
    query: String,
    /// The value of its one `Host` header.
    host: Option<String>,
    /// Whether a browser says that another site's page makes it, other than by a link that the user follows.
    is_foreign: bool,
    pub keeps_alive: bool,
}

pub struct Response {
    pub status: u16,
    pub content_type: &'static str,
    pub body: String,
}

/// Why there is no page.
pub struct Problem {
    pub status: u16,
    pub message: String,
}

impl Request {
    pub fn read(input: &mut Input) -> io::Result<Self> {
        loop {
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let (mut head, arrived) = (httparse::Request::new(&mut headers), input.buffered().len());
            match head.parse(&input.buffered()[..arrived.min(MAX_HEAD)]).map_err(garbage)? {
                httparse::Status::Complete(len) => {
                    let request = Self::new(&head);
                    return input.take(len).map(|_| request);
                }
                _ if arrived >= MAX_HEAD => return Err(garbage(format!("a request's head has over {MAX_HEAD} bytes"))),
                _ => _ = input.peek(arrived + 1)?,
            }
        }
    }

    fn new(head: &httparse::Request) -> Self {
        let all = |name| head.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name));
        let is = |name, value: &str| all(name).any(|header| header.value.eq_ignore_ascii_case(value.as_bytes()));
        let target = head.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let host = all("host").next().filter(|_| all("host").count() == 1);
        // A body is never read, so nothing after it can be.
        let has_body = all("content-length").chain(all("transfer-encoding")).next().is_some();
        Self {
            method: head.method.unwrap_or_default().into(),
            path: path.into(),
            query: query.into(),
            host: host.map(|host| String::from_utf8_lossy(host.value).into()),
            is_foreign: is("sec-fetch-site", "cross-site") && !is("sec-fetch-dest", "document"),
            keeps_alive: head.version == Some(1) && !is("connection", "close") && !has_body,
        }
    }

    /// Any site can point a name of its own at this machine, and have its visitors' browsers read these pages under
    /// that name. It cannot do so with an address, or with a name that is not its own.
    pub fn check(&self, advertised: &str) -> Result<()> {
        let host = self.host.as_deref().unwrap_or_default();
        let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
        let name = host.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(host, |(name, _)| name);
        let is_own = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || ["localhost", advertised].iter().any(|own| name.eq_ignore_ascii_case(own));
        let (status, message) = match &*self.method {
            _ if !is_own => {
                (403, "The Host header must be an IP address, localhost, or the name in --advertised-host.")
            }
            _ if self.is_foreign => (403, "Other sites may only link to these pages."),
            "GET" | "HEAD" => return Ok(()),
            _ => (405, "These pages are read-only."),
        };
        Err(Problem { status, message: message.into() })
    }

    /// A parameter of its query, which is empty if it is not there.
    pub fn get(&self, name: &str) -> String {
        let found = form_urlencoded::parse(self.query.as_bytes()).find(|(key, _)| key == name);
        found.map(|(_, value)| value.into()).unwrap_or_default()
    }
}

/// The address of a page, with those of the parameters that are not empty.
pub fn link(path: &str, parameters: &[(&str, &str)]) -> String {
    let mut query = form_urlencoded::Serializer::for_suffix(format!("{path}?"), path.len() + 1);
    query.extend_pairs(parameters.iter().filter(|(_, value)| !value.is_empty())).finish()
}

impl Response {
    pub fn new(content_type: &'static str, body: impl Into<String>) -> Self {
        Self { status: 200, content_type, body: body.into() }
    }

    pub fn send(&self, request: &Request, output: &Output) -> io::Result<()> {
        let Self { status, content_type, body } = self;
        let (len, connection) = (body.len(), if request.keeps_alive { "keep-alive" } else { "close" });
        let head = format!(
            "HTTP/1.1 {status} {}\r\nContent-Type: {content_type}; charset=utf-8\r\nContent-Length: {len}\r\n\
             Connection: {connection}\r\n{POLICY}\r\n",
            reason(*status)
        );
        let body = if request.method == "HEAD" { "" } else { body };
        output.send_parts(&mut [IoSlice::new(head.as_bytes()), IoSlice::new(body.as_bytes())])
    }
}

pub fn reason(status: u16) -> &'static str {
    match status {
        200 => "OK",
        400 => "Bad Request",
        403 => "Forbidden",
        404 => "Not Found",
        405 => "Method Not Allowed",
        503 => "Service Unavailable",
        _ => "Internal Server Error",
    }
}

impl Problem {
    pub fn not_found(message: impl ToString) -> Self {
        Self { status: 404, message: message.to_string() }
    }

    pub fn failed(cause: impl ToString) -> Self {
        Self { status: 500, message: cause.to_string() }
    }
}

impl From<howdah_store::Error> for Problem {
    fn from(error: howdah_store::Error) -> Self {
        use howdah_store::Error::*;
        match error {
            NoTable(_) => Self::not_found(error),
            Disabled(_) | NoFamily(..) | Invalid(_) => Self { status: 400, message: error.to_string() },
            _ => Self::failed(error),
        }
    }
}

impl From<howdah_fs::Error> for Problem {
    fn from(error: howdah_fs::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::not_found(error) } else { Self::failed(error) }
    }
}
