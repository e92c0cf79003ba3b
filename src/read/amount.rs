//! Numbers as people and spreadsheets write them.

use std::borrow::Cow;

use crate::data::{DecimalMark, narrow, value_key};

/// The zero of a spreadsheet's accounting format with no currency sign. Only its padding tells it from other dashes.
pub(super) const PADDED_DASH: &str = "- ";

const MINUS_SIGNS: [char; 3] = ['-', '\u{2212}', '\u{2013}'];
const GROUP_SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

const CURRENCIES: &str = "AED ARS AUD BDT BGN BHD BRL BYN CAD CHF CLP CNY COP CRC CZK DKK DZD EGP ETB EUR GBP GHS HKD \
    HRK HUF IDR ILS INR IQD IRR ISK JOD JPY KES KRW KWD KZT LKR MAD MXN MYR NGN NOK NPR NZD OMR PEN PHP PKR PLN QAR RMB \
    RON RSD RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU UZS VND XAF XOF ZAR ZMW Rs Rs. Fr. kr kr. Kč zł Ft Rp RM \
    円 元";

/// Other words count as units only where a whole column shares one, since they may be parts of codes such as `3A`.
const MEASURES: &str = "% ‰ ° °c °f mg g kg t lb oz mm cm m km in ft yd mi m2 m² m3 m³ ft² sqft ha ml cl dl l gal \
    ms s sec min h hr hour day week month year yr km/h kph mph m/s w kw mw wh kwh hp hz khz mhz ghz kb mb gb tb k bn";

/// A number's parts, before it is known which mark is decimal.
pub(super) struct Amount<'a> {
    is_negative: bool,
    digits: Cow<'a, str>,
    /// Empty if there is none.
    pub unit: Cow<'a, str>,
}

impl<'a> Amount<'a> {
    /// The parts of `text`, if it has the shape of a number with at most a sign and a unit around it.
    pub fn of(text: &'a str) -> Option<Self> {
        // A spreadsheet puts an apostrophe before a number that it holds as text.
        let text = text.strip_prefix('\'').unwrap_or(text);
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        if !unsigned.is_empty() && unsigned.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')) {
            return Some(Self { is_negative: unsigned.len() < text.len(), digits: unsigned.into(), unit: "".into() });
        }
        if !text.is_ascii() && text.chars().any(|c| narrow(c) != c) {
            let text: String = text.chars().map(narrow).collect();
            let Amount { is_negative, digits, unit } = Amount::of(&text)?;
            return Some(Self { is_negative, digits: digits.into_owned().into(), unit: unit.into_owned().into() });
        }
        let Some((before, digits, after)) = around_digits(text) else { return Self::accounting_zero(text) };
        let is_sign = |c: char| matches!(c, '+' | '(' | ')') || MINUS_SIGNS.contains(&c);
        let [prefix, suffix] = [before, after].map(|side| side.trim_matches(|c: char| is_sign(c) || c.is_whitespace()));
        // Turkish puts the percent sign first. Without its space, the rand's R would be part of a code.
        let is_prefix =
            prefix.is_empty() || is_currency(prefix) || prefix == "%" || prefix == "R" && before.contains(' ');
        if !is_prefix || !(suffix.is_empty() || could_be_unit(suffix)) {
            return None;
        }
        let signs = |side: &'a str| side.chars().filter(move |&c| is_sign(c));
        let (mut leading, mut trailing) = (signs(before), signs(after));
        let is_negative = match (leading.next(), trailing.next(), leading.next().or(trailing.next())) {
            (None | Some('+'), None, None) => false,
            (Some('('), Some(')'), None) => true,
            (Some(sign), None, None) | (None, Some(sign), None) if MINUS_SIGNS.contains(&sign) => true,
            _ => return None,
        };
        let unit = match (prefix, suffix) {
            ("", unit) | (unit, "") => unit.into(),
            _ => format!("{prefix} {suffix}").into(),
        };
        Some(Self { is_negative, digits: digits.into(), unit })
    }

    /// A dash beside a currency.
    fn accounting_zero(text: &'a str) -> Option<Self> {
        let unit = text.strip_prefix(MINUS_SIGNS).or(text.strip_suffix(MINUS_SIGNS))?.trim();
        (is_currency(unit) || text == PADDED_DASH).then(|| Self {
            is_negative: false,
            digits: "0".into(),
            unit: unit.into(),
        })
    }

    /// Whether it has a point or a comma.
    pub fn is_marked(&self) -> bool {
        self.digits.contains(['.', ','])
    }

    /// The finite number that it is, if `mark` is decimal.
    pub fn value(&self, mark: DecimalMark) -> Option<f64> {
        let size = self.plain_digits(mark)?.parse().ok().filter(|size: &f64| size.is_finite())?;
        Some(if self.is_negative { -size } else { size })
    }

    /// The number as a program would write it, with every digit.
    pub fn respelled(&self, mark: DecimalMark) -> Option<String> {
        self.value(mark)?;
        Some(format!("{}{}", if self.is_negative { "-" } else { "" }, self.plain_digits(mark)?))
    }

    fn plain_digits(&self, mark: DecimalMark) -> Option<Cow<'_, str>> {
        let (decimal, other) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = self.digits.split_once(decimal).unwrap_or((&self.digits, ""));
        // No country writes a price as $1,234 and means less than two dollars.
        if mark == DecimalMark::Comma && fraction.len() == 3 && matches!(&*self.unit, "$" | "£" | "¥" | "₹") {
            return None;
        }
        match whole.chars().find(|&c| c == other || GROUP_SEPARATORS.contains(&c)) {
            None if mark == DecimalMark::Point || whole.len() == self.digits.len() => {
                Some(Cow::Borrowed(&*self.digits))
            }
            None => Some([whole, fraction].join(".").into()),
            Some(separator) if !is_grouped(whole, separator) => None,
            Some(separator) => Some(whole.split(separator).chain([".", fraction]).collect::<String>().into()),
        }
    }
}

/// What comes before the first run of digits with their marks and exponent, the run, and what comes after it.
fn around_digits(text: &str) -> Option<(&str, &str, &str)> {
    let first = text.bytes().position(|byte| byte.is_ascii_digit())?;
    // The point of `Rs.100` ends a word.
    let unmarked = text[..first].strip_suffix(['.', ',']).filter(|before| !before.ends_with(char::is_alphabetic));
    let before = unmarked.unwrap_or(&text[..first]);
    let is_joint = |c: char| matches!(c, '.' | ',') || GROUP_SEPARATORS.contains(&c);
    let mut after = &text[first..];
    loop {
        after = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let exponent = after.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
        match exponent.or(after.strip_prefix(is_joint)) {
            Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => after = rest,
            _ => break,
        }
    }
    let digits = &text[before.len()..text.len() - after.len()];
    // A mark may have no decimals after it, or a dash for them, as in `12,- €`.
    let rest = after.strip_prefix(['.', ',']).map(|rest| rest.strip_prefix(MINUS_SIGNS).unwrap_or(rest));
    Some((before, digits, rest.filter(|rest| !rest.starts_with(char::is_alphabetic)).unwrap_or(after)))
}

/// Whether `whole` has groups of three digits, or of two and then three, as in India.
fn is_grouped(whole: &str, separator: char) -> bool {
    let mut groups = whole.split(separator);
    let (Some(first), Some(last)) = (groups.next(), groups.next_back()) else { return false };
    let fits = |size| (1..=size).contains(&first.len()) && groups.clone().all(|group| group.len() == size);
    !first.starts_with('0') && last.len() == 3 && (fits(3) || separator == ',' && fits(2))
}

fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20c0}' | '￥' | '￡' | '￦')
}

/// Whether `unit` is a currency's code, or its sign with perhaps a country's letters, as in `US$`.
pub(super) fn is_currency(unit: &str) -> bool {
    match unit.strip_suffix(is_currency_sign) {
        Some(country) => country.len() <= 3 && country.bytes().all(|byte| byte.is_ascii_uppercase()),
        None => (2..=3).contains(&unit.len()) && CURRENCIES.split(' ').any(|code| code == unit),
    }
}

/// Whether `unit` is surely one.
pub(super) fn is_known_unit(unit: &str) -> bool {
    let key = unit_key(unit).to_lowercase();
    unit.split(' ').any(is_currency) || MEASURES.split(' ').any(|measure| measure == key)
}

fn could_be_unit(suffix: &str) -> bool {
    const LONGEST: usize = 16;
    let is_opener = |c: char| c.is_alphabetic() || is_currency_sign(c) || "%‰°℃℉㎡/\"'′″".contains(c);
    let has_digit = suffix.trim_end_matches(['2', '3']).contains(|c: char| c.is_ascii_digit());
    suffix.len() <= LONGEST && suffix.starts_with(is_opener) && !has_digit
}

/// What two spellings of one unit share. Plurals are singular, and mega stays apart from milli.
pub(super) fn unit_key(unit: &str) -> String {
    let mut key = value_key(unit);
    if key.len() > 2 && key.ends_with('s') && !key.ends_with("/s") {
        key.pop();
    }
    if matches!(unit, "M" | "MW" | "MWh" | "MV" | "MPa" | "MJ") { unit.to_owned() } else { key }
}

/// Whether `text` is a number with no unit, under either mark.
pub(super) fn is_bare_number(text: &str) -> bool {
    Amount::of(text).is_some_and(|amount| {
        amount.unit.is_empty() && DecimalMark::ALL.iter().any(|&mark| amount.value(mark).is_some())
    })
}
