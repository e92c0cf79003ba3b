//! The one rule for when two texts are the same value.

use foldhash::HashMap;

/// The ASCII character that `c` is the full-width form of, or the Arabic or Devanagari numeral for, or else `c`.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => char::from(b'0' + (c as u8 & 0xf)),
        '\u{966}'..='\u{96f}' => char::from(b'0' + (c as u8 & 0xf) - 6),
        '\u{66b}' => '.',
        '\u{66c}' => ',',
        _ => c,
    }
}

/// The key that texts share if they differ only in letter case, spacing, character width, a final full stop, or how
/// a number is written.
pub(crate) fn value_key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        let mut letters = word.chars().map(narrow).flat_map(char::to_lowercase).peekable();
        // `W1 1AA` is not `W11 AA`.
        if key.ends_with(|c: char| c.is_ascii_digit()) && letters.peek().is_some_and(char::is_ascii_digit) {
            key.push(' ');
        }
        key.extend(letters.map(|c| if c == 'ς' { 'σ' } else { c }));
    }
    if key.ends_with('.') && key.len() > 1 {
        key.pop();
    }
    exact_number(&key).map_or(key, |number| (number + 0.0).to_string())
}

/// Each level's position, under its `key`. A key that several levels share, since they were kept apart, finds none.
pub(crate) fn codes_by_key(levels: &[String], key: impl Fn(&str) -> String) -> HashMap<String, Option<usize>> {
    let mut codes = HashMap::default();
    for (code, level) in levels.iter().enumerate() {
        codes.entry(key(level)).and_modify(|shared| *shared = None).or_insert(Some(code));
    }
    codes
}

/// The number that `text` spells, unless it has so many digits that others round to the same, as long ids do.
fn exact_number(text: &str) -> Option<f64> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite())?;
    let digits = text.split('e').next()?.trim_matches(['+', '-', '0', '.']);
    (digits.bytes().filter(u8::is_ascii_digit).count() <= f64::DIGITS as usize).then_some(number)
}
