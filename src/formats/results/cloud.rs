//! Where a group of readings lies, whatever its outliers.

/// Turns a median absolute deviation into the standard deviation of a normal distribution.
const MAD_TO_SD: f64 = 1.4826;
/// Further from the median than this many such deviations, a reading is an outlier.
const OUTLIER: f64 = 3.5;
/// Beyond this, sums of squares would overflow. No instrument comes near it.
const LARGEST: f64 = 1e100;

#[derive(Clone, Copy, Debug)]
pub struct Cloud {
    pub centre: f64,
    /// The standard deviation.
    pub spread: f64,
}

impl Cloud {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = sorted(values);
        let median = median(&values)?;
        let deviation = MAD_TO_SD * self::median(&sorted(values.iter().map(|value| (value - median).abs())))?;
        let kept = values.iter().copied().filter(|value| (value - median).abs() <= OUTLIER * deviation);
        Some(Self::plain(&kept.collect::<Vec<_>>()))
    }

    /// The mean and standard deviation of one value or more, outliers and all.
    pub fn plain(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let centre = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
        Self { centre, spread: (squares / (count - 1.0).max(1.0)).sqrt() }
    }
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().map(|value| value.clamp(-LARGEST, LARGEST)).collect();
    values.sort_by(f64::total_cmp);
    values
}

/// The lower of two in the middle.
pub fn median(sorted: &[f64]) -> Option<f64> {
    sorted.get(sorted.len().checked_sub(1)? / 2).copied()
}
