//! A job's tasks as bars along its time. Tasks that overlap lie in different lanes.

use howdah_mapreduce::{TaskKind, TaskTime};
use maud::{Markup, html};

use super::layout::seconds;

/// In pixels: the height of a lane, and that of the scale below them.
const LANE: usize = 24;
const SCALE: usize = 22;
/// The scale is cut into so many parts.
const TICKS: u32 = 4;
/// The least width of a bar, in percent.
const THINNEST: f64 = 0.2;

pub fn timeline(tasks: &[TaskTime], job_seconds: f64) -> Markup {
    if tasks.is_empty() {
        return html! { p.empty { "No task has finished." } };
    }
    let span = tasks.iter().map(|task| task.start + task.seconds).fold(job_seconds.max(1e-6), f64::max);
    let percent = |share: f64| format!("{share:.2}%");
    let placed = lanes(tasks);
    let height = LANE * placed.iter().map(|(_, lane)| lane + 1).max().unwrap_or(1);
    html! {
        figure.timeline {
            svg width="100%" height=(height + SCALE) role="img" aria-label="When each task ran" {
                @for tick in 0..=TICKS {
                    @let share = f64::from(tick) / f64::from(TICKS);
                    @let anchor = match tick { 0 => "start", TICKS => "end", _ => "middle" };
                    line x1=(percent(100.0 * share)) x2=(percent(100.0 * share)) y1="0" y2=(height) {}
                    text x=(percent(100.0 * share)) y=(height + SCALE - 5) text-anchor=(anchor) {
                        @if tick == 0 { "0" } @else { (seconds(span * share)) }
                    }
                }
                @for (task, lane) in &placed {
                    @let (x, width) = (100.0 * task.start / span, (100.0 * task.seconds / span).max(THINNEST));
                    rect.(kind(task.kind)) x=(percent(x)) width=(percent(width)) y=(lane * LANE + 3) height=(LANE - 6) rx="3" {
                        title { (kind(task.kind)) " " (task.number) ", " (seconds(task.seconds)) ": " (task.subject) }
                    }
                }
            }
            figcaption {
                @for of in [TaskKind::Map, TaskKind::Reduce] {
                    span.(kind(of)) { (tasks.iter().filter(|task| task.kind == of).count()) " " (kind(of)) }
                }
            }
        }
    }
}

fn kind(kind: TaskKind) -> &'static str {
    if kind == TaskKind::Map { "map" } else { "reduce" }
}

/// Gives each task the first lane that is free when it starts.
fn lanes(tasks: &[TaskTime]) -> Vec<(&TaskTime, usize)> {
    let (mut placed, mut ends) = (Vec::from_iter(tasks.iter().map(|task| (task, 0))), Vec::new());
    placed.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
    for (task, lane) in &mut placed {
        *lane = ends.iter().position(|&end| end <= task.start).unwrap_or(ends.len());
        ends.resize(ends.len().max(*lane + 1), 0.0);
        ends[*lane] = task.start + task.seconds;
    }
    placed
}

#[test]
fn tasks_share_a_lane_only_if_they_do_not_overlap() {
    let task = |(start, seconds)| TaskTime { kind: TaskKind::Map, number: 0, subject: String::new(), start, seconds };
    let tasks = [(3.0, 1.0), (0.0, 2.0), (1.0, 4.0), (1.5, 1.0), (3.5, 1.0)].map(task);
    assert_eq!(Vec::from_iter(lanes(&tasks).iter().map(|(_, lane)| *lane)), [0, 1, 2, 0, 2]);
}
