//! Permission bits: how they are shown, and how `-chmod` changes them.

const STICKY: u32 = 0o1000;

/// Such as `rwxr-xr-t`.
pub(crate) fn symbols(mode: u32) -> String {
    let symbol = |(place, letter): (usize, char)| match (mode & (0o400 >> place) != 0, place == 8 && mode & STICKY != 0)
    {
        (true, true) => 't',
        (false, true) => 'T',
        (true, false) => letter,
        (false, false) => '-',
    };
    "rwxrwxrwx".chars().enumerate().map(symbol).collect()
}

/// The argument of `-chmod`.
pub(crate) enum ModeChange {
    Octal(u32),
    /// What to do for the user, the group and others. As in Hadoop, only the last clause for each counts.
    Symbolic([Option<Clause>; 3]),
}

#[derive(Clone)]
pub(crate) struct Clause {
    operator: char,
    letters: String,
}

impl ModeChange {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_prefix('+').unwrap_or(text);
        if matches!(digits.len(), 3 | 4) && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return u32::from_str_radix(digits, 8).ok().filter(|&mode| mode <= STICKY | 0o777).map(Self::Octal);
        }
        let mut clauses = [None, None, None];
        for clause in text.trim_end_matches(',').split(',').map(str::trim) {
            let operation = clause.trim_start_matches(['u', 'g', 'o', 'a']);
            let letters = operation.trim_start_matches(['+', '-', '=']);
            let (who, operator) = (clause.strip_suffix(operation)?, operation.strip_suffix(letters)?.chars().last()?);
            if letters.is_empty() || !letters.chars().all(|letter| "rwxXt".contains(letter)) {
                return None;
            }
            for (slot, class) in clauses.iter_mut().zip(['u', 'g', 'o']) {
                if who.is_empty() || who.contains([class, 'a']) {
                    *slot = Some(Clause { operator, letters: letters.to_owned() });
                }
            }
        }
        Some(Self::Symbolic(clauses))
    }

    pub(crate) fn apply(&self, old: u32, is_dir: bool) -> u32 {
        let clauses = match self {
            Self::Octal(mode) => return *mode,
            Self::Symbolic(clauses) => clauses,
        };
        let may_execute = is_dir || old & 0o111 != 0;
        let mut mode = old;
        for (clause, class) in clauses.iter().zip([0o700, 0o070, STICKY | 0o007]) {
            let Some(Clause { operator, letters }) = clause else { continue };
            let bits = |letter| match letter {
                'r' => 0o444,
                'w' => 0o222,
                't' => STICKY,
                'X' if !may_execute => 0,
                _ => 0o111,
            };
            let named = letters.chars().map(bits).fold(0, |all, bits| all | bits) & class;
            mode = match operator {
                '+' => mode | named,
                '-' => mode & !named,
                _ => mode & !class | named,
            };
        }
        mode
    }
}
