//! Numbers as people and programs write them. Whole ones are read exactly, never through a float.

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::message::shown;

/// The most brackets and `~` signs around a number.
const MAX_DEPTH: usize = 16;

/// From here on, a 64-bit float no longer holds every whole number.
const FLOAT_LIMIT: u64 = 1 << 53;

/// The suffixes of C's integers and of JavaScript's BigInt.
const SUFFIXES: [char; 5] = ['u', 'U', 'l', 'L', 'n'];

const NOT_A_NUMBER: &str = "is not a number such as 6, -1, 0x6, 0b110, 1<<2 or 0x2|0x4";
const TOO_WIDE: &str = "does not fit 64 bits";
const AMBIGUOUS: &str =
    "may hold a decimal point or a thousands separator; write the number without it";
const PADDED: &str =
    "could be decimal, hex or binary; begin it with 0x or 0b, or drop the leading zeros";
const ROUNDED: &str =
    "may have been rounded by a spreadsheet or a float; write every digit, or use hex";

/// A category or a mask. A shift must stay below `bits`.
pub fn bit_field(text: &str, bits: u32) -> Result<u64> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(u64::MAX);
    }
    let value = word(text, bits)?;
    let is_padded = decimals(text).any(|(digits, value)| digits.starts_with('0') && value >= 10);
    ensure!(!is_padded, "{} {PADDED}", shown(text));
    Ok(value)
}

/// Any 64 bits. A negative value is two's complement.
pub fn word(text: &str, bits: u32) -> Result<u64> {
    let value = evaluate(text, bits)?;
    let fitted = u64::try_from(value).or(i64::try_from(value).map(i64::cast_unsigned));
    fitted.map_err(|_| anyhow!("{} {TOO_WIDE}", shown(text)))
}

pub fn flag(text: &str) -> Result<bool> {
    match &*text.to_ascii_lowercase() {
        "false" | "no" => Ok(false),
        "true" | "yes" => Ok(true),
        _ => match whole(text) {
            Ok(value @ (0 | 1)) => Ok(value == 1),
            _ => bail!("{} is not 0, 1, true or false", shown(text)),
        },
    }
}

/// A group, a body or a world.
pub fn signed(text: &str) -> Result<i64> {
    i64::try_from(whole(text)?)
        .map_err(|_| anyhow!("{} does not fit a signed 64-bit integer", shown(text)))
}

/// Any whole number, for the caller to check against its own range.
pub fn whole(text: &str) -> Result<i128> {
    evaluate(text, u64::BITS)
}

/// A coordinate. Unless commas are known to be decimal, one before three digits is ambiguous.
pub fn real(text: &str, has_decimal_commas: bool) -> Result<f64> {
    text.parse().or_else(|_| {
        let decimals = text.split_once(',').map(|(_, decimals)| decimals.len());
        let is_clear = has_decimal_commas || decimals != Some(3) || text.starts_with("0,");
        ensure!(is_clear, "{} {AMBIGUOUS}", shown(text));
        // Fortran writes its exponent with a D.
        let usual = text.replace(',', ".").replace(['d', 'D'], "e");
        let value = usual.replace('\u{2212}', "-").parse().ok();
        let value = value.filter(|_| decimals != Some(0));
        value.ok_or_else(|| anyhow!("{} is not a number", shown(text)))
    })
}

/// Whether `text` is meant as a number, be it a valid one or not, rather than as a name.
pub fn is_meant(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '\u{2212}', '+', '.', '(', '~']);
    digits.starts_with(char::is_numeric) || is_placeholder(digits)
}

/// Whether `text` is what programs write for a missing value.
pub fn is_placeholder(text: &str) -> bool {
    let words = ["nan", "na", "null", "none", "inf", "#n/a", "<na>"];
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether `text` has a long decimal with only the digits that a spreadsheet or JavaScript keeps.
///
/// A rounded single bit is an error, unless the format `is_exact`.
pub fn may_be_rounded(text: &str, is_exact: bool) -> Result<bool> {
    if text.len() < 16 {
        return Ok(false);
    }
    let is_bit = decimals(text).any(|(_, value)| is_rounded_bit(value));
    ensure!(is_exact || !is_bit, "{} {ROUNDED}", shown(text));
    let is_rounded = |(digits, value): (&str, u64)| {
        let float = value as f64;
        let has_15_digits = digits.len() > 16 && digits.bytes().skip(15).all(|b| b == b'0');
        has_15_digits
            || (float as u64 != value && digits.ends_with('0') && float.to_string() == digits)
    };
    Ok(is_bit || decimals(text).any(is_rounded))
}

/// The digits and the magnitude of each decimal integer in an expression.
fn decimals(text: &str) -> impl Iterator<Item = (&str, u64)> {
    text.split(['|', '<', '(', ')', '~']).filter_map(|token| {
        let unsigned = token.trim().trim_start_matches(['+', '-', '\u{2212}']);
        let digits = unsigned.trim_end_matches(SUFFIXES);
        Some((digits, digits.parse().ok()?))
    })
}

/// Whether `value` is how a spreadsheet or JavaScript prints a single high bit.
fn is_rounded_bit(value: u64) -> bool {
    if value <= FLOAT_LIMIT || !value.is_multiple_of(10) {
        return false;
    }
    let step = 10_u64.pow(value.ilog10() - 14);
    let nearby = [Some(1 << value.ilog2()), value.checked_next_power_of_two()];
    nearby.into_iter().flatten().any(|bit| {
        let is_shortened = || (bit as f64).to_string() == value.to_string();
        value.abs_diff(bit) < step && (value.is_multiple_of(step) || is_shortened())
    })
}

fn evaluate(text: &str, bits: u32) -> Result<i128> {
    plain(text).map_or_else(|| expression(text, bits), Ok)
}

/// Reads the forms that fill large files, without the cost of the parser.
fn plain(text: &str) -> Option<i128> {
    match text.as_bytes() {
        [b'0', b'x', first, ..] if *first != b'+' => {
            u64::from_str_radix(&text[2..], 16).ok().map(i128::from)
        }
        [b'-', ..] => text.parse::<i64>().ok().map(i128::from),
        _ => text.parse::<u64>().ok().map(i128::from),
    }
}

fn expression(text: &str, bits: u32) -> Result<i128> {
    let mut parser = Parser { rest: text, bits };
    let value = parser.union(0).and_then(|value| {
        ensure!(parser.rest.trim().is_empty(), NOT_A_NUMBER);
        Ok(value)
    });
    value.map_err(|reason| anyhow!("{} {reason}", shown(text)))
}

/// Reads `|`, `<<`, `~` and brackets, which bind as in C.
struct Parser<'a> {
    rest: &'a str,
    bits: u32,
}

impl Parser<'_> {
    fn union(&mut self, depth: usize) -> Result<i128> {
        let mut value = self.shift(depth)?;
        while self.take("|") {
            value |= self.shift(depth)?;
        }
        Ok(value)
    }

    fn shift(&mut self, depth: usize) -> Result<i128> {
        let value = self.operand(depth)?;
        if !self.take("<<") {
            return Ok(value);
        }
        let (bit, last) = (self.operand(depth)?, self.bits.max(1) - 1);
        ensure!(
            (0..=last.into()).contains(&bit),
            "names bit {bit}, but the {} bits are 0 to {last}",
            self.bits
        );
        value.checked_mul(1 << bit).ok_or_else(|| anyhow!(TOO_WIDE))
    }

    fn operand(&mut self, depth: usize) -> Result<i128> {
        ensure!(
            depth <= MAX_DEPTH,
            "is nested deeper than the limit of {MAX_DEPTH}"
        );
        if self.take("~") {
            return Ok(!self.operand(depth + 1)?);
        }
        if self.take("(") {
            let inside = self.rest;
            let value = self.union(depth + 1)?;
            let has_operator =
                inside[..inside.len() - self.rest.len()].contains(['|', '<', '~', '-']);
            ensure!(self.take(")"), NOT_A_NUMBER);
            ensure!(
                has_operator,
                "may be an accountant's negative; use a minus sign, or no brackets"
            );
            return Ok(value);
        }
        let end = self.rest.find(['|', '<', ')']).unwrap_or(self.rest.len());
        let (token, rest) = self.rest.split_at(end);
        self.rest = rest;
        literal(token.trim_end())
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        let after = self.rest.strip_prefix(symbol);
        after.map(|rest| self.rest = rest).is_some()
    }
}

fn literal(token: &str) -> Result<i128> {
    let (sign, unsigned) = match token.strip_prefix(['-', '\u{2212}']) {
        Some(unsigned) => (-1, unsigned),
        None => (1, token.strip_prefix('+').unwrap_or(token)),
    };
    let unsigned = unsigned.trim_end_matches(SUFFIXES);
    let magnitude = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => integer(digits, 16)?,
        [b'0', b'b' | b'B', digits @ ..] => integer(digits, 2)?,
        _ if unsigned.contains(['.', ',', 'e', 'E']) => whole_float(unsigned)?,
        digits => integer(digits, 10)?,
    };
    Ok(sign * i128::from(magnitude))
}

fn integer(digits: &[u8], radix: u32) -> Result<u64> {
    let is_digit = |&byte: &u8| char::from(byte).is_digit(radix);
    let kept = Vec::from_iter(digits.iter().copied().filter(|&byte| byte != b'_'));
    ensure!(
        digits.first().is_some_and(is_digit) && kept.iter().all(is_digit),
        NOT_A_NUMBER
    );
    u64::from_str_radix(str::from_utf8(&kept)?, radix).map_err(|_| anyhow!(TOO_WIDE))
}

/// Reads `8.0`, `8,0` or `8.000e+00`, if the text shows that no digit was lost.
fn whole_float(text: &str) -> Result<u64> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (units, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let mut digits = [units, fraction].concat();
    let is_sound = !units.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let exponent = exponent
        .parse::<i16>()
        .ok()
        .filter(|_| is_sound)
        .context(NOT_A_NUMBER)?;
    let is_clear = mantissa != text || fraction.len() != 3 || units.len() > 3 || units == "0";
    ensure!(is_clear, AMBIGUOUS);

    let point = units.len().saturating_add_signed(exponent.into());
    if point > digits.len() {
        // R writes 100000 as 1e+05. Anything longer that needs zeros added has lost digits.
        ensure!(digits.len() == 1 && exponent <= 6, ROUNDED);
        digits += &"0".repeat(point - 1);
    }
    let (whole, fraction) = digits.split_at(point);
    ensure!(
        fraction.bytes().all(|digit| digit == b'0'),
        "is not a whole number"
    );
    let value = if whole.is_empty() { "0" } else { whole }.parse().ok();
    value.filter(|&value| value < FLOAT_LIMIT).context(ROUNDED)
}
