//! Kubernetes quantities (`500m`, `16Gi`, `1e3`), exactly.

mod parse;
mod spell;

use std::iter::Sum;
use std::ops::{Add, Sub};

pub use spell::{Notation, canonical};

const NANOS_PER_UNIT: i128 = 1_000_000_000;

/// An amount in billionths, which is Kubernetes' own precision. Arithmetic saturates, far above any amount that parses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(i128);

impl Quantity {
    pub const ZERO: Self = Self(0);
    pub const NANO: Self = Self(1);
    pub const MILLI: Self = Self(1_000_000);
    pub const ONE: Self = Self(NANOS_PER_UNIT);

    pub fn from_units(units: i64) -> Self {
        Self(i128::from(units) * NANOS_PER_UNIT)
    }

    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    /// The amount, if it is a whole number that fits.
    pub fn whole(self) -> Option<i64> {
        (self.0 % NANOS_PER_UNIT == 0).then(|| i64::try_from(self.0 / NANOS_PER_UNIT).ok())?
    }

    /// How many of `step` it takes to cover the amount, rounding away from zero as Kubernetes does.
    pub fn in_steps_of(self, step: Self) -> i128 {
        let steps = self.0.unsigned_abs().div_ceil(step.0.unsigned_abs().max(1));
        i128::try_from(steps).unwrap_or(i128::MAX) * self.0.signum()
    }

    /// The amount rounded away from zero to a multiple of `step`.
    pub fn round_up_to(self, step: Self) -> Self {
        if self.is_plainly_a_multiple_of(step) { self } else { Self(self.in_steps_of(step).saturating_mul(step.0)) }
    }

    /// Nearly all amounts are whole, and dividing 128 bits takes a module hundreds of instructions.
    fn is_plainly_a_multiple_of(self, step: Self) -> bool {
        let Ok(step @ 1..) = u32::try_from(step.0).map(u64::from) else { return false };
        let size = self.0.unsigned_abs();
        let (high, low) = ((size >> 64) as u64, size as u64);
        (high % step * (u64::MAX % step + 1) + low % step).is_multiple_of(step)
    }

    pub fn times(self, count: i64) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }

    /// The product of two amounts, rounded away from zero to a billionth.
    pub fn scaled_by(self, factor: Self) -> Self {
        let (units, nanos) = (self.0 / NANOS_PER_UNIT, self.0 % NANOS_PER_UNIT);
        // Taking the factor apart too keeps each term within the product, so none saturates before the product does.
        let finest = Self(nanos * (factor.0 % NANOS_PER_UNIT)).in_steps_of(Self::ONE);
        Self(units.saturating_mul(factor.0)) + Self(nanos * (factor.0 / NANOS_PER_UNIT)) + Self(finest)
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;
    use proptest::prelude::*;

    use super::*;

    fn amount(text: &str) -> Quantity {
        Quantity::parse(text).unwrap()
    }

    #[test]
    fn arithmetic_is_exact() {
        assert_eq!(amount("0.1") + amount("0.2"), amount("300m"));
        assert_eq!(amount("1Ei") - amount("1"), amount("1152921504606846975"));
        assert_eq!(amount("2.5").scaled_by(amount("40Gi")), amount("100Gi"));
        assert_eq!(amount("1n").scaled_by(amount("0.5")), amount("1n"));
    }

    #[test]
    fn a_fraction_of_a_huge_amount_is_exact() {
        assert_eq!(amount("0.5").scaled_by(amount("4e27")), amount("2e27"));
    }

    #[test]
    fn rounding_goes_away_from_zero() {
        assert_eq!(amount("1001u").round_up_to(Quantity::MILLI), amount("2m"));
        assert_eq!(amount("-1.1").in_steps_of(Quantity::ONE), -2);
    }

    #[test]
    fn overflow_saturates() {
        assert!(amount("1e27").times(i64::MAX) + amount("1") > amount("9e27"));
    }

    /// Amounts that can be read, of every magnitude.
    fn amounts() -> impl Strategy<Value = Quantity> {
        (any::<i128>(), 5..127_u32, 0..19_u32)
            .prop_map(|(bits, shift, zeros)| Quantity((bits >> shift) / 10_i128.pow(zeros) * 10_i128.pow(zeros)))
    }

    proptest! {
        #![proptest_config(crate::core::testing::seeded(5000))]

        #[test]
        fn arithmetic_agrees_with_big_integers(a in amounts(), b in amounts(), count in any::<i64>(), shift in 0..64) {
            let (big_a, big_b, count) = (BigInt::from(a.0), BigInt::from(b.0), count >> shift);
            let away_from_zero = |amount: BigInt, step: BigInt| {
                BigInt::from_biguint(amount.sign(), (amount.magnitude() + step.magnitude() - 1_u8) / step.magnitude())
            };
            let saturated = |exact: BigInt| exact.clamp(i128::MIN.into(), i128::MAX.into());
            prop_assert_eq!(BigInt::from((a + b).0), &big_a + &big_b);
            prop_assert_eq!(BigInt::from((a - b).0), &big_a - &big_b);
            prop_assert_eq!(BigInt::from(a.times(count).0), saturated(&big_a * count));
            prop_assert_eq!(BigInt::from(a.in_steps_of(Quantity::MILLI)), away_from_zero(big_a.clone(), 1_000_000.into()));
            let product = away_from_zero(big_a * big_b, NANOS_PER_UNIT.into());
            prop_assert_eq!(BigInt::from(a.scaled_by(b).0), saturated(product));
        }

        #[test]
        fn an_amount_reads_back_as_it_was_spelt(a in amounts(), power in 0..60) {
            prop_assert_eq!(amount(&a.spelt(Notation::Decimal)), a);
            prop_assert_eq!(amount(&a.spelt(Notation::Exponent)), a);
            let bytes = Quantity::from_units((a.0 as i64) >> power << power).max(Quantity::from_units(-i64::MAX));
            prop_assert_eq!(amount(&bytes.spelt(Notation::Binary)), bytes);
        }
    }
}
