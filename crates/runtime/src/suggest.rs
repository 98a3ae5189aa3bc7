//! "Did you mean…?"

/// Finds the candidate that `name` is most likely a slip for.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    /// Keeps a file full of mistakes from costing the square of its size.
    const MOST_COMPARED: usize = 2000;
    const LONGEST_NAME: usize = 80;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_lowercase();
    let allowed = name.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .take(MOST_COMPARED)
        .filter(|candidate| candidate.len() <= LONGEST_NAME)
        .filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let distance = strsim::osa_distance(&name, &lower);
            let part = name.len().min(lower.len()) >= 4
                && (lower.contains(&name) || name.contains(&lower));
            (distance <= allowed || part).then_some((distance, candidate))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

/// Gives a hint for a name that is not among `candidates`: the nearest one, or else all of a few.
///
/// ```
/// let hint = tickwright_runtime::suggest("helth", ["health", "capital"]);
/// assert_eq!(hint.as_deref(), Some("did you mean `health`?"));
/// ```
pub fn suggest<'a, I>(name: &str, candidates: I) -> Option<String>
where
    I: IntoIterator<Item = &'a str, IntoIter: Clone>,
{
    const MOST_LISTED: usize = 8;
    let candidates = candidates.into_iter();
    if let Some(near) = nearest(name, candidates.clone()) {
        return Some(format!("did you mean `{near}`?"));
    }
    let few: Vec<_> = candidates.take(MOST_LISTED + 1).map(|name| format!("`{name}`")).collect();
    (1..=MOST_LISTED).contains(&few.len()).then(|| format!("the choices are {}", few.join(", ")))
}

/// Gives `message`, followed by the hint for `name` if there is one.
pub(crate) fn with_hint<'a, I>(message: String, name: &str, candidates: I) -> String
where
    I: IntoIterator<Item = &'a str, IntoIter: Clone>,
{
    match suggest(name, candidates) {
        Some(hint) => format!("{message}; {hint}"),
        None => message,
    }
}
