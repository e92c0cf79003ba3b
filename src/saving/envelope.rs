//! The three lines of a file: a signature, the format number and the model. The last two have checksums.

use std::io::{BufRead, Read};

use serde::{Deserialize, Serialize};

use super::document::Document;
use crate::error::{LoadProblem, SaveError};
use crate::store::{Loaded, decode_line, encode_line, invalid, verified_json};

const SIGNATURE: &str = "heldout model";

/// The format that is written. Every earlier one is read.
const FORMAT: u64 = 2;

const MOST_BYTES: u64 = 1 << 32;

/// Any other file is refused after this much of it.
const MOST_HEADER_BYTES: u64 = 4096;

/// The same in every format, so that a newer file is told from a damaged one.
#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
}

pub(super) fn seal(document: &Document) -> Result<Vec<u8>, SaveError> {
    let file = format!("{SIGNATURE}\n{}\n{}\n", encode_line(&Header { format: FORMAT }), encode_line(document));
    match file.len() as u64 {
        0..=MOST_BYTES => Ok(file.into_bytes()),
        found => Err(SaveError::TooLarge { what: "bytes", found, limit: MOST_BYTES }),
    }
}

pub(super) fn open(source: &mut dyn BufRead) -> Loaded<Document> {
    let signature = header_line(source)?;
    if !SIGNATURE.as_bytes().starts_with(&signature) || signature.is_empty() && !source.fill_buf()?.is_empty() {
        return Err(LoadProblem::NotAModel);
    }
    let header = decode_line(&header_line(source)?).filter(|_| signature == SIGNATURE.as_bytes());
    let Header { format } = header.ok_or(LoadProblem::Damaged)?;
    if !(1..=FORMAT).contains(&format) {
        return Err(LoadProblem::UnknownVersion { found: format, supported: FORMAT });
    }
    let mut body = Vec::new();
    if source.take(MOST_BYTES + 1).read_to_end(&mut body)? as u64 > MOST_BYTES {
        return Err(LoadProblem::TooLarge { limit: MOST_BYTES });
    }
    serde_json::from_str(verified_json(body.trim_ascii_end()).ok_or(LoadProblem::Damaged)?).map_err(invalid)
}

fn header_line(source: &mut dyn BufRead) -> Loaded<Vec<u8>> {
    let mut line = Vec::new();
    source.take(MOST_HEADER_BYTES).read_until(b'\n', &mut line)?;
    Ok(line.trim_ascii_end().to_vec())
}
