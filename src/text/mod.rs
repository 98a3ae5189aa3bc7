//! Works on text alone: English for people, and the source of Lua and RON.

pub mod conflicts;
pub mod fields;
pub mod fuzzy;
pub mod json;
pub mod lua;
pub mod lua_text;
pub mod measure;
pub mod syntax;
pub mod typed;
pub mod words;
