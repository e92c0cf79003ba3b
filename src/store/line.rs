//! One record per line: a checksum in 16 hexadecimal digits, a space, and JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

/// The line for `record`, without a line break.
pub(crate) fn encode_line(record: &impl Serialize) -> String {
    let json = serde_json::to_string(record).expect("a record holds only texts, numbers and lists");
    format!("{:016x} {json}", xxh3_64(json.as_bytes()))
}

/// A line's JSON, unless the line is torn or damaged.
pub(crate) fn verified_json(line: &[u8]) -> Option<&str> {
    let (checksum, json) = str::from_utf8(line).ok()?.trim_end_matches(['\r', '\0']).split_once(' ')?;
    (u64::from_str_radix(checksum, 16).ok()? == xxh3_64(json.as_bytes())).then_some(json)
}

/// `None` for a line that is torn or damaged.
pub(crate) fn decode_line<R: DeserializeOwned>(line: &[u8]) -> Option<R> {
    serde_json::from_str(verified_json(line)?).ok()
}
