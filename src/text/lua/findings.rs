//! What reading a script finds out, by place. Places are byte offsets.

use std::ops::Range;
use std::rc::Rc;

use super::types::{Member, Signature, Type};

#[derive(Debug, Default)]
pub struct Findings {
    /// Each name whose meaning is known, where it is declared and where it is used.
    pub mentions: Vec<(Range<usize>, Rc<Member>)>,
    /// Each local and global of the script, with where it can be named.
    pub variables: Vec<(Range<usize>, Rc<Member>)>,
    pub accesses: Vec<Access>,
    /// Each name that begins an entry of a table, with the type that the table should have.
    pub entries: Vec<(Range<usize>, Type)>,
    /// Each quoted text, with the type that it should have.
    pub texts: Vec<(Range<usize>, Type)>,
    pub calls: Vec<Call>,
    /// What the script returns.
    pub export: Type,
}

/// A dot or a colon, and the name after it.
#[derive(Debug)]
pub struct Access {
    pub owner: Type,
    /// The offset of the dot or the colon.
    pub mark: usize,
    pub has_colon: bool,
    /// It is empty while there is none.
    pub name: Range<usize>,
    /// Whether it is a method that is used as only a field or a plain function can be.
    pub lacks_colon: bool,
}

/// A call of a function whose parameters are known.
#[derive(Debug)]
pub struct Call {
    pub callee: Rc<Member>,
    pub signature: Rc<Signature>,
    /// The parameter that the first argument is for.
    pub first: usize,
    /// What lies between the brackets.
    pub inside: Range<usize>,
    pub commas: Vec<usize>,
    /// The arguments that are tables or functions written in place.
    pub blocks: Vec<Range<usize>>,
}
