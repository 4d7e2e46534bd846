//! Points, in integers so that no rounding costs anyone one.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::text::units::decimal;

/// Millionths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(pub(super) u64);

impl Points {
    pub const ONE: Self = Self(1_000_000);

    /// The same share of `wanted` as it is of `whole`.
    pub fn scaled(self, whole: Self, wanted: Self) -> Self {
        let scaled = (u128::from(self.0) * u128::from(wanted.0)).checked_div(whole.0.into());
        Self(
            scaled
                .and_then(|scaled| scaled.try_into().ok())
                .unwrap_or(0),
        )
    }

    /// Never below zero.
    pub fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    pub fn times(self, factor: f64) -> Self {
        Self((self.0 as f64 * factor).round() as u64)
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }
}

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Self, Self::Error> {
        if (0.0..=1e9).contains(&points) {
            Ok(Self((points * Self::ONE.0 as f64).round() as u64))
        } else {
            Err("points must be between 0 and 1000000000")
        }
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % Self::ONE.0 {
            0 => serializer.serialize_u64(self.0 / Self::ONE.0),
            _ => serializer.serialize_f64(self.as_f64()),
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&decimal(self.as_f64(), 4))
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        Self(points.map(|points| points.0).sum())
    }
}
