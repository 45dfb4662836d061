use super::JavaRegex;

fn percent_decode(text: &str) -> Vec<u8> {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap());
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    bytes
}

/// The matches of one group, in the notation of `answers.tsv`.
fn matches(regex: &JavaRegex, line: &[u8], group: usize) -> Result<String, String> {
    let mut spans = Vec::new();
    regex
        .for_each_match(line, group, |found| {
            let span = |bytes: &[u8]| format!("{}:{}", bytes.as_ptr().addr() - line.as_ptr().addr(), bytes.len());
            spans.push(found.map_or("~".into(), span));
            Ok::<_, String>(())
        })
        .map_err(|error| error.to_string())??;
    assert_eq!(regex.is_match(line).unwrap(), !spans.is_empty());
    Ok(if spans.is_empty() { "none".into() } else { spans.join(" ") })
}

fn answers() -> impl Iterator<Item = [&'static str; 3]> {
    include_str!("answers.tsv").lines().skip(2).map(|row| row.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

#[test]
fn matches_are_javas() {
    for [pattern, line, answer] in answers() {
        let bytes = percent_decode(line);
        let ours = JavaRegex::new(pattern).map_or("error".into(), |regex| {
            let groups = (0..=regex.group_count()).map(|group| matches(&regex, &bytes, group).unwrap());
            groups.collect::<Vec<_>>().join(" / ")
        });
        assert_eq!(ours, answer, "{pattern} on {line}");
    }
}

#[test]
fn what_cannot_be_carried_is_refused_by_name() {
    let (deep, long) = ("(".repeat(10_000), "a".repeat(1 << 20));
    for (pattern, cause) in [
        (r"\X", r"`\X` is not supported"),
        (r"\b{g}", r"`\b{g}` is not supported"),
        (r"\N{DIGIT ONE}", r"`\N{..}` is not supported"),
        ("(?c)a", "canonical equivalence"),
        (r"\p{InGreek}", r"`\p{InGreek}` is unknown or not supported"),
        (r"\uD83D", "lone surrogate"),
        (r"(?<=\G..)", "in a look-behind"),
        (r"(a\1)", "back-reference to group 1"),
        ("(a{1000}){10000}", "smaller repetition counts"),
        (&deep, "nests more than"),
        (&deep.replace('(', "["), "nests more than"),
        (&long, "longer than"),
    ] {
        let error = JavaRegex::new(pattern).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_missing_group_is_an_error_at_the_first_match() {
    let regex = JavaRegex::new("(a)").unwrap();
    assert_eq!(matches(&regex, b"b", 2).unwrap(), "none");
    assert_eq!(matches(&regex, b"a", 2).unwrap_err(), "the regular expression has no group 2");
}

#[test]
fn a_search_past_the_limits_is_an_error() {
    let regex = JavaRegex::new(r"(a|b)*\1c").unwrap();
    let line = [&b"ab".repeat(600_000)[..], b"bc"].concat();
    assert!(matches(&regex, &line, 0).unwrap_err().contains("backtracks too much"));
}

#[test]
fn threads_share_an_expression() {
    let regex = JavaRegex::new(r"\b(\w)\1").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(matches(&regex, "aa ébb cc".as_bytes(), 1).unwrap(), "0:1 8:1"));
        }
    });
}

#[test]
fn mutated_patterns_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let signs: Vec<char> = r"\[]^-&(){},*+?|<>=!:QEpux01é#".chars().collect();
    let mut compiled = 0;
    for [pattern, line, _] in answers().chain(answers()) {
        let mut chars: Vec<char> = pattern.chars().collect();
        chars.insert(rng.usize(..=chars.len()), signs[rng.usize(..signs.len())]);
        chars.remove(rng.usize(..chars.len()));
        if let Ok(regex) = JavaRegex::new(&String::from_iter(chars)) {
            matches(&regex, &percent_decode(line), regex.group_count()).unwrap();
            compiled += 1;
        }
    }
    assert!(compiled > 100);
}
