use super::{Filter, MAX_DEPTH};

fn error(text: &str) -> String {
    Filter::parse(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn errors_give_the_position_and_the_way_out() {
    for (text, position, cause) in [
        ("", 1, "expected a filter"),
        ("NoSuchFilter('x')", 1, "there is no NoSuchFilter; the filters are ColumnCountGetFilter, "),
        ("PageFilter(1) and PageFilter(2)", 15, "expected AND, OR or the end"),
        ("PageFilter(1) OR ", 18, "expected a filter"),
        ("(PageFilter(1)", 15, "expected AND, OR or `)`"),
        ("SKIP  PageFilter()", 7, "write PageFilter(ROWS)"),
        ("PageFilter(-1)", 12, "a number from 0 to"),
        ("ColumnCountGetFilter(2147483648)", 22, "a number from 0 to 2147483647"),
        ("PrefixFilter('a'')", 14, "this quote is not closed"),
        ("PrefixFilter(a)", 14, "in single quotes"),
        ("KeyOnlyFilter('true')", 15, "true or false, without quotes"),
        ("ValueFilter(==, 'binary:a')", 13, "expected <, <="),
        ("ValueFilter(=, 'a')", 16, "a comparator begins with binary:"),
        ("ValueFilter(>, 'substring:e')", 13, "only be used with = and !="),
        ("ValueFilter(=, 'regexstring:(')", 16, "cannot be used"),
    ] {
        let error = error(text);
        assert!(
            error.starts_with(&format!("the filter, at position {position}: ")) && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn nesting_is_limited_and_length_is_not() {
    let skips = |depth| format!("{}PageFilter(1)", "SKIP ".repeat(depth));
    let deepest: Filter = skips(MAX_DEPTH).parse().unwrap();
    assert!(Filter::All(vec![deepest]).check().is_err());
    assert!(error(&skips(MAX_DEPTH + 1)).contains("nests deeper"));
    assert!(error(&"(".repeat(1_000_000)).contains("nests deeper"));
    let long: Filter = vec!["PrefixFilter('a')"; 50_000].join(" OR ").parse().unwrap();
    assert_eq!(long.members().len(), 50_000);
}

#[test]
fn mutated_filters_never_panic() {
    let seeds = [
        "(SKIP ValueFilter(!=, 'binary:o''range') OR WHILE RowFilter(=, 'substring:a')) AND KeyOnlyFilter(true)",
        "SingleColumnValueFilter('f', 'q', =, 'regexstring:^a.$', true, false) OR TimestampsFilter(1, 20)",
        "ColumnRangeFilter('', false, 'b', TRUE)AND(DependentColumnFilter('f','q',true,<,'binaryprefix:'))",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..5000 {
        let mut text = Vec::from(rng.choice(seeds).unwrap());
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..=text.len());
            match rng.u8(..8) {
                0 => text.truncate(at),
                1 => text.insert(at, rng.u8(..)),
                2..5 => text.insert(at, *rng.choice(b"'(), :=09-").unwrap()),
                _ => drop(text.drain(at..text.len().min(at + rng.usize(1..6)))),
            }
        }
        match Filter::parse(&text) {
            Ok(filter) => accepted += usize::from(!filter.sieve(rng.bool()).is_done()),
            Err(error) => assert!(error.to_string().contains("at position"), "{error}"),
        }
    }
    assert!(accepted > 100, "{accepted}");
}
