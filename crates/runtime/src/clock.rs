//! An agent's time.

/// Game time, in nanoseconds. Whole numbers, so that a tenth of a second adds up exactly.
pub(crate) type Nanos = i64;

#[inline]
pub(crate) fn nanos(time: std::time::Duration) -> Nanos {
    time.as_nanos().try_into().unwrap_or(Nanos::MAX)
}

pub(crate) fn seconds(time: Nanos) -> f64 {
    time as f64 / 1e9
}

/// Whether `length` seconds have gone by since `start`. The microsecond of slack lets thirty
/// ticks of 1/30 s, each rounded down, make a second.
pub(crate) fn has_elapsed(now: Nanos, start: Nanos, length: f64) -> bool {
    seconds(now.saturating_sub(start)) + 1e-6 >= length
}

/// Gives a time before which [`has_elapsed`] is sure to be false.
pub(crate) fn not_before(start: Nanos, length: f64) -> Nanos {
    start.saturating_add(((length * (1.0 - 1e-12) - 2e-6) * 1e9) as Nanos)
}
