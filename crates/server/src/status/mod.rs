//! The status page, Prometheus's metrics and the health check.
//!
//! Nothing here changes anything. The pages have no scripts, and their policy allows none; `maud` escapes all text.

mod files;
mod http;
mod jobs;
mod layout;
mod overview;
mod process;
mod prometheus;
mod rows;
mod table;
mod timeline;

use std::io;
use std::sync::Arc;
use std::time::Instant;

use self::http::{Problem, Request, Response, Result};
use crate::net::{Connection, Handler};
use crate::{Context, Service};

/// What answers at each path.
type Route = (&'static str, fn(&Context, &Request) -> Result<Response>);

const ROUTES: [Route; 11] = [
    ("/", overview::page),
    ("/table", table::page),
    ("/rows", rows::page),
    ("/files", files::page),
    ("/jobs", jobs::list_page),
    ("/job", jobs::page),
    ("/metrics", prometheus::metrics),
    ("/health", health),
    ("/style.css", |_, _| Ok(Response::new("text/css", include_str!("style.css")))),
    // HBase's own names for two of those.
    ("/master-status", overview::page),
    ("/prometheus", prometheus::metrics),
];

pub struct Status(pub Arc<Context>);

impl Status {
    fn answer(&self, request: &Request) -> Response {
        let (context, began) = (&*self.0, Instant::now());
        if let Err(refusal) = request.check(&context.host) {
            return Response { status: refusal.status, ..Response::new("text/plain", refusal.message + "\n") };
        }
        let route = ROUTES.iter().find(|(path, _)| *path == request.path);
        let missing = || Err(Problem::not_found("There is no such page."));
        let response = route.map_or_else(missing, |(_, answer)| answer(context, request));
        let response = response.unwrap_or_else(|problem| layout::problem(&problem));
        let path = route.map_or("unknown", |(path, _)| path);
        context.metrics.record(Service::Status, path, began.elapsed(), response.status == 200);
        response
    }
}

impl Handler for Status {
    fn serve(&self, Connection { input, output, .. }: &mut Connection) -> io::Result<()> {
        while input.next_request()? {
            let request = Request::read(input)?;
            self.answer(&request).send(&request, output)?;
            if !request.keeps_alive {
                break;
            }
        }
        Ok(())
    }
}

/// The server is well if it can read the store's catalog.
fn health(context: &Context, _: &Request) -> Result<Response> {
    Ok(match context.store.tables() {
        Ok(_) => Response::new("text/plain", "ok\n"),
        Err(error) => Response { status: 503, ..Response::new("text/plain", format!("{error}\n")) },
    })
}
