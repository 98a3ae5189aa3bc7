//! All that the commands and the editor do with many games: reports, tuning, learning, tells and studies.
//!
//! The arena plays the games. These modules plan them, and put the results in words, tables and files.

pub mod deck_search;
pub mod game_data;
pub mod git;
pub mod learning;
pub mod line_coverage;
pub mod people;
pub mod records;
pub mod report;
pub mod study;
pub mod tells;
pub mod tuning;
