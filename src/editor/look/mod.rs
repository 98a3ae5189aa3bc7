//! The editor's colours and icons.

pub mod icons;
pub mod theme;
