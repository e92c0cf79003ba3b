//! Text for markup. No font is at hand, so widths are estimates that err on the wide side.

use unicode_width::UnicodeWidthChar;

use crate::text::inert;

/// `text` with the characters spelled out that a viewer would obey, or that XML forbids.
pub(super) fn printable(text: &str) -> String {
    inert(text).replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}")
}

/// `text` as the content of an HTML or SVG element.
pub(in crate::report) fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A character's width as a share of the font size.
fn advance(character: char) -> f64 {
    match character {
        ' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' | '.' | ',' | ':' | ';' | '(' | ')' | '-' => 0.37,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 1.0,
        'a'..='z' => 0.62,
        '0'..='9' => 0.64,
        'A'..='Z' => 0.74,
        _ if character.width() == Some(2) => 1.2,
        _ => 0.84,
    }
}

/// The width of printable `text` in a font of `size`.
pub(super) fn width(text: &str, size: f64) -> f64 {
    text.chars().map(advance).sum::<f64>() * size
}

/// `text` made printable, and cut to `room`. The middle goes, since names of a kind differ at their ends.
pub(super) fn shortened(text: &str, size: f64, room: f64) -> String {
    let text = printable(text);
    if width(&text, size) <= room {
        return text;
    }
    let half = |characters: &mut dyn Iterator<Item = char>| -> Vec<char> {
        let mut left = (room / size - advance('…')) / 2.0;
        let fits = |character: &char| {
            left -= advance(*character);
            left >= 0.0
        };
        characters.take_while(fits).collect()
    };
    let (start, end) = (half(&mut text.chars()), half(&mut text.chars().rev()));
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}

/// `text` made printable, in lines that fit `room`. There are at most about four.
pub(super) fn wrapped(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in shortened(text, size, 4.0 * room).split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line, size) + width(word, size) + advance(' ') * size <= room => {
                line.extend([" ", word]);
            }
            _ => lines.push(shortened(word, size, room)),
        }
    }
    lines
}
