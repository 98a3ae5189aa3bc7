//! Turns a Lua error into a plain message and the line of the user's that caused it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{INLINE_CHUNK, OUR_CHUNK, Shared};

pub(super) const TOO_DEEP: &str =
    "stack overflow: functions call each other too deeply; is there a recursion that never ends?";

#[derive(Clone, Debug)]
pub(crate) struct ScriptError {
    pub message: String,
    /// The script and line. Inline Lua has none: its place is its node's.
    pub place: Option<(String, usize)>,
}

/// The file behind each chunk name.
#[derive(Default)]
pub(super) struct Chunks(RefCell<FxHashMap<String, String>>);

/// Gives the file's own path, unless Lua would cut it short or it could be misread in a traceback.
pub(super) fn chunk_name(file: &str) -> String {
    const LONGEST: usize = 56;
    if file.len() <= LONGEST && !file.contains([':', '\n']) {
        file.to_owned()
    } else {
        format!("script {:x}", xxhash_rust::xxh3::xxh3_64(file.as_bytes()))
    }
}

impl Chunks {
    /// Gives the chunk name to load a file under.
    pub fn register(&self, file: &str) -> String {
        self.0.borrow_mut().insert(chunk_name(file), file.to_owned());
        chunk_name(file)
    }

    pub fn file(&self, chunk: &str) -> Option<String> {
        self.0.borrow().get(chunk).cloned()
    }

    /// Splits `chunk:line: rest`, if the chunk is one that we loaded.
    fn split<'a>(&self, text: &'a str) -> Option<(&'a str, usize, &'a str)> {
        let (chunk, rest) = text.split_once(':')?;
        let (line, rest) = rest.split_once(':')?;
        let known =
            chunk == OUR_CHUNK || chunk == INLINE_CHUNK || self.0.borrow().contains_key(chunk);
        known.then_some((chunk, line.parse().ok()?, rest.trim_start()))
    }
}

impl Shared {
    pub(super) fn explain(&self, error: &mlua::Error) -> ScriptError {
        let (text, traceback) = self.unpack(error);
        let mut message = text.as_str();
        let mut places = Vec::new();
        while let Some((chunk, line, rest)) = self.chunks.split(message) {
            // An error that was caught and raised again has two places, and the inner one is the cause.
            places.insert(0, (chunk.to_owned(), line));
            message = rest;
        }
        let frames = traceback.lines().filter_map(|frame| self.chunks.split(frame.trim_start()));
        let places = self
            .meter
            .stopped_at()
            .into_iter()
            .chain(places)
            .chain(frames.map(|(chunk, line, _)| (chunk.to_owned(), line)));
        let place = places.into_iter().find(|(chunk, _)| chunk != OUR_CHUNK);
        ScriptError {
            message: self.meter.complaint().unwrap_or_else(|| reword(message, message == text)),
            place: place.and_then(|(chunk, line)| Some((self.chunks.file(&chunk)?, line))),
        }
    }

    /// Gives the message, and the traceback from where it arose.
    fn unpack(&self, error: &mlua::Error) -> (String, String) {
        match error {
            mlua::Error::CallbackError { traceback, cause } => {
                let (message, inner) = self.unpack(cause);
                (message, format!("{inner}\n{traceback}"))
            }
            mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => {
                let (message, traceback) =
                    text.split_once("\nstack traceback:").unwrap_or((text, ""));
                (message.to_owned(), traceback.to_owned())
            }
            mlua::Error::MemoryError(_) => (self.meter.out_of_memory(), String::new()),
            other => (other.to_string(), String::new()),
        }
    }
}

/// Says in a designer's words what Lua says in its own. Lua gives a place only to an error that is text.
fn reword(message: &str, has_no_place: bool) -> String {
    if message.starts_with("attempt to yield") {
        "only an action can wait or yield, and not from its clean-up, an evaluation or a pattern's function".to_owned()
    } else if message.contains("stack overflow") {
        TOO_DEEP.to_owned()
    } else if has_no_place && ends_in_address(message) {
        "`error` was called with something other than text".to_owned()
    } else {
        message.to_owned()
    }
}

/// Whether Lua wrote this for a table, function or coroutine: its type or its `__name`, and then its address.
fn ends_in_address(message: &str) -> bool {
    let Some((_, last)) = message.rsplit_once(": ") else { return false };
    let digits = if cfg!(windows) { Some(last) } else { last.strip_prefix("0x") };
    digits.is_some_and(|digits| {
        digits.len() >= 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}
