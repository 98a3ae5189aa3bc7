//! Turns a world's names into `&'static str`, which some public types hold. Each different one is kept once, for good.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

pub(crate) fn text(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let found = kept.get(text).copied().unwrap_or_else(|| text.to_owned().leak());
    kept.insert(found);
    found
}

pub(crate) fn list(texts: &[String]) -> &'static [&'static str] {
    static KEPT: Mutex<BTreeSet<&[&str]>> = Mutex::new(BTreeSet::new());
    let texts: Vec<_> = texts.iter().map(|item| text(item)).collect();
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let found = kept.get(&texts[..]).copied().unwrap_or_else(|| texts.leak());
    kept.insert(found);
    found
}
