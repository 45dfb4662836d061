//! Refusals, limits and seeded mutations. What the subset computes is compared with real Ruby in `conformance/`.

use std::collections::HashSet;

use super::{Host, Interpreter, Lines, Value, may_go_on, parse};
use crate::stop::{Result, Stop};

struct Text(std::vec::IntoIter<(Vec<u8>, u32)>);

impl Lines for Text {
    fn next(&mut self, _: char) -> Result<Option<(Vec<u8>, u32)>> {
        Ok(self.0.next())
    }
}

/// Any command gives its arguments, and a loop is stopped after this many turns.
struct Echo(u32);

impl Host for Echo {
    fn command(&mut self, _: &str, arguments: &[Value]) -> Result<Value> {
        Value::array(arguments.iter().cloned())
    }

    fn print(&mut self, _: &[u8]) -> Result<()> {
        Ok(())
    }

    fn check_interrupt(&mut self) -> Result<()> {
        self.0 = self.0.checked_sub(1).ok_or(Stop::Interrupted)?;
        Ok(())
    }
}

/// The last value, or the first error.
fn run(source: &[u8]) -> String {
    let lines: Vec<_> = source.split(|&byte| byte == b'\n').map(Vec::from).zip(1..).collect();
    let (mut text, mut variables) = (Text(lines.into_iter()), HashSet::new());
    let (mut ruby, mut last) = (Interpreter::new(Echo(200)), Value::Nil);
    loop {
        match parse(&mut text, &mut variables).transpose().map(|statement| ruby.evaluate(&statement?)) {
            None => return last.inspect(),
            Some(Ok(value)) => last = value,
            Some(Err(Stop::Failed(message, at))) => return format!("{}: {message}", at.expect("a position")),
            Some(Err(stop)) => return format!("{stop:?}"),
        }
    }
}

const EXAMPLES: &[(&str, &str)] = &[
    ("create'sp_address','f'", r#"["sp_address", "f"]"#),
    ("scan 't', {\n LIMIT => 1, # few\n}", r#"["t", {"LIMIT"=>1}]"#),
    ("count = 2; count 't', count -1", r#"["t", 1]"#),
    ("create 't', *%w[a b], SPLITS => (1..2).map { |i| \"r#{i}\" }", r#"["t", "a", "b", {"SPLITS"=>["r1", "r2"]}]"#),
    ("a = []; for i in 'a'..'b' do a << i.upcase * 2 end; a", r#"["AA", "BB"]"#),
    ("h = {}; 3.times { |i| h[i] = '%03d' % i if i.odd? }; h", r#"{1=>"001"}"#),
    ("i = 0\nwhile true do\n i += 1\n break if i > 2 and not i == 3\nend\ni", "4"),
    ("[\"é\\x00\\101\"[1..-1], -7 / 2, 2 ** 62, 1.5e20, [3, 1].sort.pack('n*')]", {
        r#"["\u0000A", -4, 4611686018427387904, 1.5e+20, "\u0000\u0001\u0000\u0003"]"#
    }),
    ("Bytes.toLong(org.apache.hadoop.hbase.util.Bytes.toBytes(-2))", "-2"),
    ("x = 1\n  def f\nend", "line 2, column 3: Ruby's `def` is not supported"),
    ("get 'é' 1", "line 1, column 9: expected a comma or the end of the statement, and found `1`"),
    ("get ‘t’", "line 1, column 5: ‘ is a typographic quote; use ' or \""),
    ("get 't\n", "line 1, column 5: the input ends before the closing '"),
    ("list /a/", "line 1, column 6: a /pattern/ is not supported; give the pattern as a string"),
    ("put 09", "line 1, column 5: 09 is not a number of 64 bits; put it in quotes if it is text"),
    ("1 + 2 ** 63", "line 1, column 7: 2 ** 63 is not an integer of 64 bits"),
    ("'a'.crypt(1)", "line 1, column 5: `crypt` is not supported on a string with an integer"),
    ("a = []; b = a; a << 1", "line 1, column 18: a value cannot be changed while something else holds it too"),
    ("a = []; a << a", "line 1, column 11: a value cannot be changed while something else holds it too"),
    ("a = 1; loop { a = [a] }", "line 1, column 19: arrays and hashes may be nested 64 deep"),
    ("a = 1; loop { a = [a, a] }", "line 1, column 19: a string, array or hash may take 256 MiB"),
    ("'ab' * 99999999999", "line 1, column 6: a string, array or hash may take 256 MiB"),
    ("(0..9223372036854775807).each { }", "Interrupted"),
];

#[test]
fn examples() {
    for (source, answer) in EXAMPLES {
        assert_eq!(run(source.as_bytes()), *answer, "{source}");
    }
}

#[test]
fn deep_statements_are_refused_and_those_just_below_the_limit_fit_the_stack() {
    #[rustfmt::skip]
    let shapes = [
        ("(", ")"), ("[", "]"), ("{1=>", "}"), ("-", ""), ("!", ""), ("f ", ""), ("f(", ")"), ("a=", ""), ("\"#{", "}\""),
        ("1.times{", "}"), ("if 1;", " end"), ("1**", ""), ("nil ? 1 : ", ""), ("", "+1"), ("", ".abs"), ("", " if 1"),
        ("", " and 1"), ("", ".to_s[0]"), ("(", "+1+1+1+1+1+1+1+1)"), ("for a in ", " do end"),
    ];
    for (open, close) in shapes {
        let is_refused = |depth| {
            run([open.repeat(depth), "1".into(), close.repeat(depth)].concat().as_bytes()).contains("128 levels")
        };
        let first = (1..200).find(|&depth| is_refused(depth));
        assert!(first.is_some_and(|depth| depth > 10) && is_refused(50_000), "{open}{close}: {first:?}");
    }
}

#[test]
fn long_statements_are_read_up_to_the_limit() {
    assert_eq!(run(format!("[\n{}].size", "'row',\n".repeat(50_000)).as_bytes()), "50000");
    assert!(run(&vec![b' '; super::MAX_STATEMENT]).ends_with("a statement may have 16 MiB"));
}

#[test]
fn a_faulty_line_is_judged_by_what_it_leaves_open() {
    for line in ["def f", "x = [1 2", "a.each do |b| ?", "put 'a' 1,", "x = <<END", "get 'it"] {
        assert!(may_go_on(line.as_bytes()), "{line}");
    }
    for line in ["scan 't', {LIMIT => }", "get 'if' 1 # do", "get ‘t’", "get '(' 1"] {
        assert!(!may_go_on(line.as_bytes()), "{line}");
    }
}

#[test]
fn mutated_statements_never_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    let sources: Vec<_> =
        EXAMPLES.iter().filter(|example| !example.1.contains("MiB")).map(|e| e.0.as_bytes()).collect();
    for _ in 0..20_000 {
        let mut source = sources[random.usize(..sources.len())].to_vec();
        for _ in 0..random.usize(1..4) {
            let (at, other) = (random.usize(..=source.len()), sources[random.usize(..sources.len())]);
            let from = random.usize(..other.len());
            let piece = match random.u8(..4) {
                0 => vec![random.u8(..)],
                1 => vec![*random.choice(b"\\'\"#{}[]()|&*-.:%\n").unwrap()],
                _ => other[from..other.len().min(from + random.usize(..12))].to_vec(),
            };
            source.splice(at..source.len().min(at + random.usize(..3)), piece);
        }
        assert!(!run(&source).is_empty(), "{}", source.escape_ascii());
    }
}
