//! Narrows a list by what has been typed.

use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

/// The items whose names hold the letters of `query` in order, best first.
pub fn fuzzy<'a, T>(items: &'a [T], query: &str, name: impl Fn(&T) -> &str) -> Vec<&'a T> {
    let pattern = Pattern::parse(query, CaseMatching::Ignore, Normalization::Smart);
    let mut matcher = Matcher::new(Config::DEFAULT);
    let mut buffer = Vec::new();
    let mut scored: Vec<_> = items
        .iter()
        .filter_map(|item| {
            Some((pattern.score(Utf32Str::new(name(item), &mut buffer), &mut matcher)?, item))
        })
        .collect();
    if !query.trim().is_empty() {
        scored.sort_by_key(|&(score, item)| {
            (
                !name(item).eq_ignore_ascii_case(query.trim()),
                std::cmp::Reverse(score),
                name(item).len(),
            )
        });
    }
    scored.into_iter().map(|(_, item)| item).collect()
}
