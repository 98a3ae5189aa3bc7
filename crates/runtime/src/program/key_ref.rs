//! How a node refers to a key.

use crate::Text;

/// A key, by its place among the keys of the node's tree.
#[derive(Clone, Debug)]
pub(crate) struct KeyRef {
    pub index: u32,
    pub name: Text,
}

/// Declaring another key moves the index and changes nothing.
impl PartialEq for KeyRef {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
