//! Works out the characters in a class such as `[a-z&&[^aeiou]]`.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::cursor::{Cursor, Flags};
use super::property;

/// The characters from `first` to `last`, and their other cases if the flags say so.
pub(super) fn range(first: char, last: char, flags: Flags) -> ClassUnicode {
    let mut set = span(first, last);
    if flags.ignore_case && flags.unicode_case {
        set.case_fold_simple();
        // Java compares the lower case of the upper case, which makes Turkish i's like any other.
        let family = ClassUnicode::new(['I', 'i', 'İ', 'ı'].map(|c| ClassUnicodeRange::new(c, c)));
        if family.iter().any(|i| i.start() <= last && first <= i.end()) {
            set.union(&family);
        }
    } else if flags.ignore_case {
        let mut letters = set.clone();
        letters.intersect(&span('A', 'z'));
        letters.case_fold_simple();
        letters.intersect(&span('A', 'z'));
        set.union(&letters);
    }
    set
}

pub(super) fn span(first: char, last: char) -> ClassUnicode {
    ClassUnicode::new([ClassUnicodeRange::new(first, last)])
}

/// Parses what follows a `[`. `&&` binds less tightly than listing, and `^` negates the whole.
pub(super) fn parse(cursor: &mut Cursor) -> Result<ClassUnicode, String> {
    cursor.descend()?;
    let negated = cursor.eat("^");
    let mut operands: Vec<Option<ClassUnicode>> = vec![None];
    // A `]` that comes first is a member.
    while matches!(operands[..], [None]) || !cursor.eat("]") {
        if cursor.eat("&&") {
            operands.push(None);
        } else if let Some(operand) = operands.last_mut() {
            operand.get_or_insert_with(ClassUnicode::empty).union(&member(cursor)?);
        }
    }
    let mut operands = operands.into_iter().flatten();
    let mut set = operands.next().ok_or("a class has nothing but `&&` in it")?;
    operands.for_each(|operand| set.intersect(&operand));
    if negated {
        set.negate();
    }
    cursor.ascend();
    Ok(set)
}

fn member(cursor: &mut Cursor) -> Result<ClassUnicode, String> {
    let first = match cursor.next().ok_or("a `]` is missing")? {
        '[' => return parse(cursor),
        '\\' => {
            let letter = cursor.escaped()?;
            match property::escape(letter, cursor)? {
                Some(set) => return Ok(set),
                None => cursor.literal(letter)?,
            }
        }
        c => c,
    };
    let dash = cursor.position;
    if !cursor.eat("-") || matches!(cursor.peek(), Some('[' | ']')) {
        cursor.position = dash;
        return Ok(range(first, first, cursor.flags));
    }
    let last = match cursor.next().ok_or("a `]` is missing")? {
        '\\' => cursor.escaped().and_then(|letter| cursor.literal(letter))?,
        c => c,
    };
    if last < first {
        return Err(format!("the range `{first}-{last}` runs backwards"));
    }
    Ok(range(first, last, cursor.flags))
}
