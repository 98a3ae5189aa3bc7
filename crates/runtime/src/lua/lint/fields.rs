//! Finds the fields that a leaf's code reads, so that a debugger can show those and not a whole table.
//!
//! It goes by the code and not by a run of it. A field is counted if any branch reads it, and one whose name is worked out,
//! as in `card[stat]`, is not seen.

use std::collections::BTreeSet;

use super::outline::{FieldRead, Outline};
use crate::Text;

/// The fields that each function of one chunk reads.
#[derive(Debug, Default)]
pub(crate) struct FieldReads {
    /// The chunk's functions, in the order of their first lines.
    functions: Vec<Function>,
}

#[derive(Debug)]
struct Function {
    line: usize,
    /// The field or global that it is stored in, as `gain` in `function M.gain()`.
    stored_as: Option<Text>,
    reads: Vec<FieldRead>,
    reaches: Vec<usize>,
}

impl FieldReads {
    pub fn of(outline: &Outline) -> Self {
        let functions = outline.functions.iter().map(|function| Function {
            line: function.line,
            stored_as: function.stored_as.clone(),
            reads: function.fields.clone(),
            reaches: function.reaches.clone(),
        });
        Self { functions: functions.collect() }
    }

    /// Gives the names that may be read from the answer of a query, by the function that starts on a line and by all that
    /// it calls. `chunks` are that function's own, and then those that it requires. Line 0 is the whole chunk.
    pub fn of_answer<'a>(chunks: &[&'a Self], line: usize, query: &str) -> BTreeSet<&'a str> {
        let own = chunks.first().map_or(&[][..], |own| &own.functions);
        let starting = (0..own.len()).filter(|&function| own[function].line == line);
        let mut waiting: Vec<_> = starting.map(|function| (0, function)).collect();
        let mut reached = BTreeSet::new();
        let mut followed = BTreeSet::new();
        let mut names = BTreeSet::new();
        while let Some((chunk, place)) = waiting.pop() {
            if !reached.insert((chunk, place)) {
                continue;
            }
            let function = &chunks[chunk].functions[place];
            waiting.extend(function.reaches.iter().map(|&helper| (chunk, helper)));
            for read in &function.reads {
                if read.query.as_deref().is_none_or(|origin| origin == query) {
                    names.insert(&*read.name);
                }
                if read.query.is_none() && followed.insert(&read.name) {
                    waiting.extend(Self::stored_as(chunks, &read.name));
                }
            }
        }
        names
    }

    /// Gives the chunk and the place of each function that is stored under a name.
    fn stored_as(chunks: &[&Self], name: &str) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for (chunk, reads) in chunks.iter().enumerate() {
            for (place, function) in reads.functions.iter().enumerate() {
                if function.stored_as.as_deref() == Some(name) {
                    found.push((chunk, place));
                }
            }
        }
        found
    }
}
