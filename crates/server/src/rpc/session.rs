//! Reading a connection's calls, and deciding who answers each.
//!
//! | Call | Is answered |
//! |---|---|
//! | A get | By the thread that read it, unless the last one was slow |
//! | A scan, or a batch of gets | The same, but it [steps aside](super::crew) once it has taken a moment |
//! | A write | By the one thread that is committing, with one sync for all that have queued up meanwhile |
//! | Any other | After stepping aside |

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use howdah_client::protocol::{
    Bytes, CellCodec, CoprocessorRequest, Exception, Message, Request, RequestHeader, class, decode,
};

use super::crew::Crew;
use super::reply::Replies;
use super::write::{Backlog, Queued, Write};
use super::{Result, Rpc, admin, get, multi, no_coprocessors, refusal, scan, write};
use crate::Service;
use crate::net::{Connection, Input, Output, garbage};

/// How long a call may keep the connection's other calls waiting.
const MOMENT: Duration = Duration::from_micros(500);

/// While a larger call is answered, no more is read, so its memory stays charged to the connection.
const LARGE_CALL: usize = 8 << 20;

/// After so many calls that each came when no other was under way, the client is taken to make one at a time. A thread
/// then steps aside for only one write in so many, which is enough to notice a change.
const LONE_CALLS: u32 = 16;

struct Session<'a> {
    rpc: &'a Rpc,
    output: &'a Output,
    service: Service,
    codec: CellCodec,
    crew: Crew<'a>,
    backlog: Backlog,
    /// Whether the last get was slow, as those that wait for a disk are.
    are_gets_slow: AtomicBool,
    is_syncing: AtomicBool,
    lone_calls: AtomicU32,
}

/// One thread's hold on the connection's input.
struct Turn<'scope, 'env, 'a> {
    session: &'env Session<'a>,
    scope: &'scope Scope<'scope, 'env>,
    input: Option<&'a mut Input>,
    is_in_large_call: bool,
}

/// The clock of a call that may be long.
pub struct Pace<'a> {
    began: Instant,
    step_aside: &'a mut dyn FnMut(),
}

impl Pace<'_> {
    /// Returns how long the call has taken. If that is more than a moment, the calls behind it wait no longer.
    pub fn check(&mut self) -> Duration {
        let elapsed = self.began.elapsed();
        if elapsed > MOMENT {
            (self.step_aside)();
        }
        elapsed
    }
}

pub fn serve(rpc: &Rpc, connection: &mut Connection, codec: CellCodec) -> io::Result<()> {
    let Connection { input, output, service, .. } = connection;
    let (crew, (backlog, are_gets_slow, is_syncing, lone_calls)) = (Crew::new(input), Default::default());
    let session =
        Session { rpc, output, service: *service, codec, crew, backlog, are_gets_slow, is_syncing, lone_calls };
    thread::scope(|scope| session.work(scope, true));
    session.crew.reason()
}

impl<'a> Session<'a> {
    fn work<'scope, 'env>(&'env self, scope: &'scope Scope<'scope, 'env>, is_first: bool) {
        let mut replies = Replies::new(self.output, self.codec);
        while let input @ Some(_) = self.crew.take_input(is_first) {
            let mut turn = Turn { session: self, scope, input, is_in_large_call: false };
            let outcome = catch_unwind(AssertUnwindSafe(|| self.read_calls(&mut turn, &mut replies)));
            let outcome = outcome.unwrap_or_else(|_| Err(garbage("a call panicked"))).and(replies.send());
            if outcome.is_err() || turn.input.is_some() {
                self.crew.end(outcome);
            }
        }
    }

    /// Returns when this thread has stepped aside, or there are no more calls.
    fn read_calls(&self, turn: &mut Turn, replies: &mut Replies) -> io::Result<()> {
        while let Some(input) = &mut turn.input {
            if !has_whole_call(input) || replies.are_many() || self.backlog.is_full() || turn.is_in_large_call {
                replies.send()?;
                if self.backlog.claim() {
                    let lone_calls = self.lone_calls.load(Relaxed);
                    if lone_calls < LONE_CALLS || lone_calls.is_multiple_of(LONE_CALLS) {
                        turn.step_aside();
                    }
                    self.commit(replies)?;
                    turn.is_in_large_call = false;
                    continue;
                }
            }
            if !input.next_request()? {
                return if self.backlog.claim() { self.commit(replies) } else { Ok(()) };
            }
            let size = u32::from_be_bytes(input.take_array()?) as usize;
            if size > self.rpc.context.options.limits.request_size {
                self.refuse_large(input, size, replies)?;
                continue;
            }
            let request = Request::parse(Bytes::copy_from_slice(input.take(size)?)).map_err(garbage)?;
            let is_lone = input.buffered().is_empty() && !self.is_syncing.load(Relaxed);
            self.lone_calls.store(if is_lone { self.lone_calls.load(Relaxed).wrapping_add(1) } else { 0 }, Relaxed);
            turn.is_in_large_call = size > LARGE_CALL;
            // Answers that are ready must not wait for a call that may be slow.
            if !matches!(&request.header.method[..], b"Get" | b"Mutate") || self.are_gets_slow.load(Relaxed) {
                replies.send()?;
            }
            self.dispatch(request, turn, replies);
        }
        Ok(())
    }

    fn dispatch(&self, Request { header, message, cells }: Request, turn: &mut Turn, replies: &mut Replies) {
        let (rpc, began, call_id) = (self.rpc, Instant::now(), header.call_id);
        let mut pace = Pace { began, step_aside: &mut || turn.step_aside() };
        let cells = || self.codec.unpack(cells).map_err(Exception::from);
        match &header.method[..] {
            b"Get" => {
                if self.are_gets_slow.load(Relaxed) {
                    (pace.step_aside)();
                }
                let response = get::call(rpc, message, replies);
                self.are_gets_slow.store(began.elapsed() > MOMENT, Relaxed);
                self.finish("Get", began, replies.answer(call_id, response));
            }
            b"Scan" => {
                let response = scan::call(rpc, message, header.timeout, &mut pace, &mut replies.cells);
                self.finish("Scan", began, replies.answer(call_id, response));
            }
            b"Mutate" => {
                let write = cells().and_then(|cells| write::plan(rpc, message, cells));
                self.queue(call_id, "Mutate", began, write, replies);
            }
            b"Multi" => {
                let write = cells().and_then(|cells| multi::plan(rpc, message, cells, &mut pace, &mut replies.row));
                self.queue(call_id, "Multi", began, write, replies);
            }
            b"ExecService" | b"ExecRegionServerService" | b"ExecMasterService" => {
                let refusal = decode(message).map_or_else(Exception::from, |CoprocessorRequest { call }| {
                    no_coprocessors(&call.service, &call.method)
                });
                self.finish("Unsupported", began, replies.answer(call_id, Err::<(), _>(refusal)));
            }
            method => match admin::find(method) {
                Some((name, call)) => {
                    turn.step_aside();
                    self.finish(name, began, call(rpc, call_id, message, replies));
                }
                None => {
                    let name = method[..method.len().min(100)].escape_ascii();
                    let refusal = refusal(format!("Howdah does not support the call {name}"));
                    self.finish("Unsupported", began, replies.answer(call_id, Err::<(), _>(refusal)));
                }
            },
        }
    }

    /// Leaves a write for the next commit, or answers it now if it has nothing to commit.
    fn queue(
        &self,
        call_id: u32,
        method: &'static str,
        began: Instant,
        mut write: Result<Write>,
        replies: &mut Replies,
    ) {
        let has_edits = write.as_mut().is_ok_and(Write::has_edits);
        match write {
            Ok(write) if has_edits => self.backlog.push(Queued { call_id, method, began, write }),
            write => self.finish(method, began, write::answer(self.rpc, call_id, write, replies)),
        }
    }

    /// Commits and answers writes until none is left. This thread has claimed the backlog.
    fn commit(&self, replies: &mut Replies) -> io::Result<()> {
        let _claim = self.backlog.release_on_panic();
        let mut outcome = Ok(());
        while let Some(mut group) = self.backlog.take() {
            self.is_syncing.store(true, Relaxed);
            write::commit(self.rpc, group.iter_mut().map(|queued| &mut queued.write));
            self.is_syncing.store(false, Relaxed);
            for Queued { call_id, method, began, write } in group {
                self.finish(method, began, write::answer(self.rpc, call_id, Ok(write), replies));
            }
            outcome = outcome.and(replies.send());
        }
        outcome
    }

    fn finish(&self, method: &'static str, began: Instant, has_succeeded: bool) {
        self.rpc.context.metrics.record(self.service, method, began.elapsed(), has_succeeded);
    }

    /// Passes over a call that is too large, and says so. The client is still sending, and would miss the answer if the
    /// connection were closed.
    fn refuse_large(&self, input: &mut Input, size: usize, replies: &mut Replies) -> io::Result<()> {
        const STEP: usize = 4 << 10;
        let header = RequestHeader::decode_length_delimited(input.peek(size.min(STEP))?).map_err(garbage)?;
        let limit = self.rpc.context.options.limits.request_size;
        let message =
            format!("a call may have {limit} bytes, and this has {size}; hbase.ipc.max.request.size sets that");
        replies.answer(header.call_id, Err::<(), _>(Exception::refusal(class::REQUEST_TOO_BIG, message)));
        replies.send()?;
        (0..size).step_by(STEP).try_for_each(|done| input.take(STEP.min(size - done)).map(drop))
    }
}

impl Turn<'_, '_, '_> {
    fn step_aside(&mut self) {
        let (session, scope) = (self.session, self.scope);
        if let Some(input) = self.input.take_if(|_| !self.is_in_large_call) {
            let thread = thread::Builder::new().name("rpc".into());
            session.crew.leave_input(input, || thread.spawn_scoped(scope, move || session.work(scope, false)).is_ok());
        }
    }
}

fn has_whole_call(input: &Input) -> bool {
    input.buffered().split_first_chunk().is_some_and(|(size, rest)| u32::from_be_bytes(*size) as usize <= rest.len())
}
