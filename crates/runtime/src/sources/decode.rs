//! Turns a file's bytes into text, however it was saved.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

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
    let encoding = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return Err(refuse(path, "it is UTF-32", ""));
        }
        // Our files open with ASCII, so a zero in the first pair gives away UTF-16 that has no mark.
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding),
    };
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    if let DecoderResult::Malformed(bad, after) = result {
        let why = if encoding == UTF_8 {
            let byte = bytes[read - usize::from(bad + after)];
            format!("byte 0x{byte:02X} suggests an older encoding such as Windows-1252")
        } else {
            "its UTF-16 is damaged or cut short".to_owned()
        };
        return Err(refuse(path, &why, &text));
    }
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

/// `readable` is the text before the trouble.
fn refuse(path: &str, why: &str, readable: &str) -> Diagnostic {
    let shown = normalise(readable) + "\u{fffd}";
    Diagnostic::error("encoding", path, format!("this file is not UTF-8 text: {why}"))
        .at(&shown, shown.len() - 1..shown.len())
        .with_help("save it again with the encoding UTF-8".to_owned())
}
