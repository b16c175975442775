//! Parses whole numbers of any size as people type them, which may be as arithmetic. The result is always exact.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use crate::error::{Error, Result};
use crate::limits::STEP_EXPONENT;

/// How deeply brackets, signs and powers may be nested.
const DEEPEST: u32 = 64;

/// Parses a whole number that is not negative, such as `1000`, `1_000`, `1,000`, `1.5e12`, `2^200` or `35328*8`.
pub(crate) fn parse_count(text: &str) -> Result<BigUint> {
    parse_integer(text)?.try_into().map_err(|_| Error::invalid("expected a whole number that is not negative"))
}

/// Parses a whole number like [`parse_count`], but also accepts a negative one.
pub(crate) fn parse_integer(text: &str) -> Result<BigInt> {
    let text = text.to_ascii_lowercase().replace("**", "^").replace('×', "*").replace('−', "-");
    let mut expression = Expression { rest: &text, depth: 0 };
    let value = expression.sum()?;
    if expression.rest.trim().is_empty() { Ok(value) } else { Err(malformed()) }
}

fn malformed() -> Error {
    Error::invalid("expected a whole number such as 1000, 1e12, 2^200 or 35328*8")
}

fn too_large() -> Error {
    Error::too_large(format!("the number is too large: the limit is 2^{STEP_EXPONENT}"))
}

/// Returns the value unchanged, or an error if its magnitude is over 2^[`STEP_EXPONENT`].
fn limited(value: BigInt) -> Result<BigInt> {
    if *value.magnitude() > BigUint::from(1u32) << STEP_EXPONENT { Err(too_large()) } else { Ok(value) }
}

fn exponent_of(value: BigInt) -> Result<u32> {
    let count = BigUint::try_from(value).map_err(|_| malformed())?;
    u32::try_from(count).ok().filter(|&exponent| exponent <= STEP_EXPONENT).ok_or_else(too_large)
}

/// A recursive-descent parser that evaluates arithmetic as it reads.
struct Expression<'a> {
    /// The text that has not been read yet.
    rest: &'a str,
    depth: u32,
}

impl Expression<'_> {
    /// Consumes and returns the next character after any spaces, if it is one of `signs`.
    fn take(&mut self, signs: &str) -> Option<char> {
        let rest = self.rest.trim_start();
        rest.chars().next().filter(|&sign| signs.contains(sign)).inspect(|_| self.rest = &rest[1..])
    }

    fn sum(&mut self) -> Result<BigInt> {
        let mut sum = self.product()?;
        while let Some(sign) = self.take("+-") {
            let term = self.product()?;
            sum = limited(if sign == '+' { sum + term } else { sum - term })?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<BigInt> {
        let mut product = self.factor()?;
        while let Some(sign) = self.take("*/") {
            product = match self.factor()? {
                factor if sign == '*' => limited(product * factor)?,
                divisor if !divisor.is_zero() && product.is_multiple_of(&divisor) => product / divisor,
                _ => return Err(Error::invalid("the division does not give a whole number")),
            };
        }
        Ok(product)
    }

    fn factor(&mut self) -> Result<BigInt> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Error::too_large(format!("brackets, signs and powers go at most {DEEPEST} deep")));
        }
        let value = match self.take("+-") {
            Some('-') => -self.factor()?,
            Some(_) => self.factor()?,
            None => self.power()?,
        };
        self.depth -= 1;
        Ok(value)
    }

    fn power(&mut self) -> Result<BigInt> {
        let base = match self.take("(") {
            Some(_) => self.sum().and_then(|inner| self.take(")").map(|_| inner).ok_or_else(malformed))?,
            None => self.number()?,
        };
        if self.take("^").is_none() {
            return Ok(base);
        }
        let exponent = exponent_of(self.factor()?)?;
        // A power that is certainly too large is refused before it is computed, because computing it could be slow.
        let least_bits = base.bits().saturating_sub(1) * u64::from(exponent);
        if least_bits > STEP_EXPONENT.into() { Err(too_large()) } else { limited(base.pow(exponent)) }
    }

    fn number(&mut self) -> Result<BigInt> {
        self.rest = self.rest.trim_start();
        let mantissa = self.digits();
        // A comma might be meant as a decimal point, so it is accepted only where it groups thousands.
        let groups_thousands = mantissa.split(',').skip(1).all(|group| group.len() == 3);
        let mantissa = mantissa.replace(|c| c == ',' && groups_thousands, "");
        let Some(rest) = self.rest.strip_prefix('e') else { return decimal(&mantissa) };
        self.rest = rest.trim_start_matches('+');
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((&mantissa, ""));
        let (fraction, exponent) = (fraction.trim_end_matches('0'), exponent_of(decimal(&self.digits())?)?);
        let zeros = exponent.checked_sub(fraction.len() as u32).ok_or_else(malformed)?;
        limited(decimal(&format!("{whole}{fraction}"))? * BigInt::from(10).pow(zeros))
    }

    /// Consumes and returns the next digits, with any points and commas among them. Underscores are dropped.
    fn digits(&mut self) -> String {
        let end = self.rest.find(|c: char| !c.is_ascii_digit() && !"_.,".contains(c)).unwrap_or(self.rest.len());
        let digits;
        (digits, self.rest) = self.rest.split_at(end);
        digits.replace('_', "")
    }
}

fn decimal(digits: &str) -> Result<BigInt> {
    if digits.len() > STEP_EXPONENT as usize {
        return Err(too_large());
    }
    limited(digits.parse().map_err(|_| malformed())?)
}

#[test]
fn arithmetic_is_exact_and_in_the_usual_order() {
    let cases = [("35328*8", 282_624), ("2 + 3 × 4", 14), ("-2^2", -4), ("2^3^2", 512), ("(1e3-1)/3 - 1,000", -667)];
    cases.into_iter().for_each(|(text, value)| assert_eq!(parse_integer(text).unwrap(), value.into(), "{text}"));
    assert_eq!(parse_integer("2^200 - 2**200 + 1e+2").unwrap(), 100.into());
    for text in ["7/2", "1/0", "(1", "1)", "1 2", "2^-1", "3*", "2^1000*2^1000", &"(".repeat(100_000)] {
        assert!(parse_integer(text).is_err(), "{text}");
    }
}

#[test]
fn counts_are_exact_in_every_form() {
    for (text, digits) in
        [("0", "0"), ("1_000", "1000"), ("12,345", "12345"), ("1.50E3", "1500"), ("2^64", "18446744073709551616")]
    {
        assert_eq!(parse_count(text).unwrap().to_string(), digits);
    }
    assert_eq!(parse_count("3e31").unwrap().to_string(), format!("3{}", "0".repeat(31)));
}

#[test]
fn counts_that_are_not_whole_or_are_too_large_are_refused() {
    for text in ["", "-1", "1.5", "1,5", "1.25e1", "1e-3", "e5", "2^", "ten", "é"] {
        assert_eq!(parse_count(text).unwrap_err().kind(), crate::ErrorKind::Invalid, "{text}");
    }
    for text in ["2^1025", "1e309", "9^99999999999999", &"9".repeat(100_000)] {
        assert_eq!(parse_count(text).unwrap_err().kind(), crate::ErrorKind::TooLarge);
    }
}
