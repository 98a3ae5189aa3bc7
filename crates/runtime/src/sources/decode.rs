//! Turns a file's bytes into text, however it was saved.

use crate::Diagnostic;
use crate::limits::MAX_FILE_BYTES;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end `\n`.
///
/// # Errors
/// Any other encoding is refused with the line of its first odd byte: a guess could silently
/// change a name.
pub fn decode(path: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large(path));
    }
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(refuse(path, "it is UTF-32", "")),
        [0xFF, 0xFE, rest @ ..] => utf16(path, rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(path, rest, u16::from_be_bytes),
        // Our files open with ASCII, so a zero in the first pair gives UTF-16 away.
        [1..=0x7F, 0, ..] => utf16(path, bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(path, bytes, u16::from_be_bytes),
        _ => utf8(path, bytes),
    }?;
    if let Some(zero) = text.find('\0') {
        return Err(refuse(path, "it holds a zero byte, as binary files do", &text[..zero]));
    }
    Ok(normalise(&text))
}

/// Drops byte-order marks and the end-of-file mark of DOS, and makes every line end `\n`.
pub(crate) fn normalise(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.to_owned()
    }
}

pub(crate) fn too_large(path: &str) -> Diagnostic {
    let message = format!("this file is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Diagnostic::error("limit", path, message).with_help("split it into smaller files".to_owned())
}

fn utf8(path: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let (valid, rest) = bytes.split_at(error.valid_up_to());
        let why = format!("byte 0x{:02X} suggests an older encoding such as Windows-1252", rest[0]);
        refuse(path, &why, &String::from_utf8_lossy(valid))
    })
}

fn utf16(path: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Diagnostic> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok(character) => text.push(character),
            Err(_) => return Err(refuse(path, "its UTF-16 is damaged", &text)),
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(refuse(path, "its UTF-16 is cut short", &text)) }
}

/// `readable` is the text before the trouble.
fn refuse(path: &str, why: &str, readable: &str) -> Diagnostic {
    let shown = normalise(readable) + "\u{fffd}";
    Diagnostic::error("encoding", path, format!("this file is not UTF-8 text: {why}"))
        .at(&shown, shown.len() - 1..shown.len())
        .with_help("save it again with the encoding UTF-8".to_owned())
}
