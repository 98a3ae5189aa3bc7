//! Standard scores, medians and rank correlations, by which think times are compared.

use crate::lab::Moments;

/// Gives the mean and the standard deviation, unless there are no values.
pub(super) fn spread(values: &[f64]) -> Option<(f64, f64)> {
    let moments = Moments::of(values.iter().copied()).unless_empty()?;
    Some((moments.mean, moments.deviation()))
}

/// Gives each value's distance from the mean in standard deviations, or `None` if the values do not vary.
pub(super) fn standardised(values: &[f64]) -> Option<Vec<f64>> {
    let (mean, deviation) = spread(values).filter(|&(_, deviation)| deviation > 1e-9)?;
    Some(values.iter().map(|value| (value - mean) / deviation).collect())
}

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

/// Equal values share the mean of their places.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        (sorted.partition_point(|other| other < value)
            + sorted.partition_point(|other| other <= value)) as f64
            / 2.0
    };
    values.iter().map(rank).collect()
}

/// Gives Spearman's rank correlation, or `None` if either list does not vary.
pub(super) fn correlation(first: &[f64], second: &[f64]) -> Option<f64> {
    let first = standardised(&ranks(first))?;
    let second = standardised(&ranks(second))?;
    Some(Moments::of(first.iter().zip(&second).map(|(a, b)| a * b)).mean)
}

#[cfg(test)]
mod tests {
    #[test]
    fn ties_share_a_rank() {
        let found = super::correlation(&[1.0, 2.0, 2.0, 9.0], &[1.0, 3.0, 2.0, 4.0]);
        assert!((found.unwrap() - 0.948_683).abs() < 1e-6);
    }
}
