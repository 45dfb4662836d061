//! Scanners between calls.

use howdah_client::protocol::*;
use howdah_store::{Batch, Scan, Selection};

use super::{Caller, frame, region};
use crate::served::Served;

/// A server whose first region has so many rows, each with so many cells of 100 bytes.
fn filled(rows: u32, cells: u32) -> Served {
    let (served, mut batch) = (Served::new(|_| {}), Batch::new());
    for (row, cell) in (0..rows).flat_map(|row| (0..cells).map(move |cell| (row, cell))) {
        batch.put(&row.to_be_bytes(), b"f", &cell.to_be_bytes(), None, &[0; 100]);
    }
    served.store.table(&"t".parse().unwrap()).unwrap().write(batch.put(b"z", b"f", b"q", None, b"")).unwrap();
    served
}

fn opening(scan: ScanMessage, rows: u32) -> ScanRequest {
    let (region, scan, rows) = (Some(region()), Some(scan), Some(rows));
    ScanRequest { region, scan, rows, takes_partials: true, takes_heartbeats: true, ..ScanRequest::default() }
}

fn next(previous: &ScanResponse, sequence: Option<u64>) -> ScanRequest {
    ScanRequest {
        scanner_id: previous.scanner_id,
        sequence,
        region: None,
        scan: None,
        ..opening(ScanMessage::default(), 1000)
    }
}

fn call(caller: &mut Caller, request: &ScanRequest) -> Result<ScanResponse, Exception> {
    caller.call(&frame(0, "Scan", request, &[])).map(|(response, _)| response)
}

#[test]
fn a_large_row_comes_in_parts_and_the_scan_ends_with_its_region() {
    let served = filled(2, 500);
    let scan = ScanMessage { max_result_size: 10_000, ..ScanMessage::default() };
    let mut answers = vec![call(&mut Caller::new(&served), &opening(scan, 1000)).unwrap()];
    while let Some(last) = answers.last().filter(|last| last.has_more_in_region == Some(true)) {
        // A scanner belongs to no connection.
        answers.push(call(&mut Caller::new(&served), &next(last, None)).unwrap());
    }
    let counts = || answers.iter().flat_map(|answer| &answer.cell_counts);
    assert!(counts().sum::<u32>() == 1000 && counts().all(|&count| count < 100));
    assert_eq!(answers.iter().flat_map(|answer| &answer.are_partial).filter(|is_partial| !**is_partial).count(), 2);
    let after = call(&mut Caller::new(&served), &next(&answers[0], None));
    assert_eq!(after.unwrap_err().class, class::UNKNOWN_SCANNER);
}

#[test]
fn a_lost_answer_is_noticed() {
    let served = filled(3000, 1);
    let mut caller = Caller::new(&served);
    let first = call(&mut caller, &opening(ScanMessage::default(), 1)).unwrap();
    assert_eq!(call(&mut caller, &next(&first, Some(0))).unwrap().cell_counts.len(), 1000);
    assert_eq!(call(&mut caller, &next(&first, Some(0))).unwrap_err().class, class::OUT_OF_ORDER_SCANNER);
}

#[test]
fn a_filter_that_passes_nothing_leaves_time_for_heartbeats() {
    let served = filled(30_000, 1);
    let selection =
        Selection { filter: Some("ValueFilter(=, 'binary:none')".parse().unwrap()), ..Selection::default() };
    let scan = ScanMessage { wants_cursor: true, ..ScanMessage::from(&Scan { selection, ..Scan::default() }) };
    let (mut bytes, header) = (Vec::new(), RequestHeader { method: "Scan".into(), timeout: 1, ..Default::default() });
    write_request(&mut bytes, header, &opening(scan, 1), &[]);
    let (answer, _) = Caller::new(&served).call::<ScanResponse>(&bytes).unwrap();
    assert!(answer.is_heartbeat && answer.cell_counts.is_empty() && answer.has_more_in_region == Some(true));
    assert_eq!(answer.cursor.unwrap().row.len(), 4);
}

#[test]
fn abandoned_scanners_make_room_for_those_in_use() {
    let served = filled(10, 1);
    let mut caller = Caller::new(&served);
    let ballast = ScanMessage { attributes: vec![NameBytes::new("ballast", vec![0; 1 << 20])], ..Default::default() };
    let [abandoned, in_use] = [(); 2].map(|()| call(&mut caller, &opening(ScanMessage::default(), 1)).unwrap());
    for _ in 0..20 {
        call(&mut caller, &opening(ballast.clone(), 1)).unwrap();
        call(&mut caller, &ScanRequest { renews: true, ..next(&in_use, None) }).unwrap();
    }
    assert_eq!(call(&mut caller, &next(&abandoned, None)).unwrap_err().class, class::UNKNOWN_SCANNER);
    assert_eq!(call(&mut caller, &next(&in_use, None)).unwrap().cell_counts.len(), 9);
}
