//! Tickwright's runtime as a C library. `include/tickwright.h` documents every function, and what each pointer must be.

mod agents;
mod attach;
mod boundary;
mod calls;
mod declare;
mod handles;
mod host;
mod loading;
mod repeatable;
mod signature;
mod storing;
mod values;
