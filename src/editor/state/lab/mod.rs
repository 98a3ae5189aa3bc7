//! The lab's work that the editor has running on other threads, and what it has come to.

pub mod believability;
pub mod experiment;
pub mod job;
pub mod training;
