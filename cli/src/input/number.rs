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
pub const ROUNDED: &str =
    "may have been rounded by a spreadsheet or a float; write every digit, or use hex";

/// A category or a mask, in which a shift must stay below `bits`. A negative value is two's complement.
pub fn bit_field(text: &str, bits: u32) -> Result<u64> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(u64::MAX);
    }
    let value = evaluate(text, bits)?;
    let is_padded = decimals(text).any(|(digits, value)| digits.starts_with('0') && value >= 10);
    ensure!(!is_padded, "{} {PADDED}", shown(text));
    let fitted = u64::try_from(value).or(i64::try_from(value).map(i64::cast_unsigned));
    fitted.map_err(|_| anyhow!("{} {TOO_WIDE}", shown(text)))
}

pub fn flag(text: &str) -> Result<bool> {
    match &*text.to_ascii_lowercase() {
        "false" | "no" => Ok(false),
        "true" | "yes" => Ok(true),
        _ if matches!(whole(text), Ok(0 | 1)) => Ok(whole(text)? == 1),
        _ => bail!("{} is not 0, 1, true or false", shown(text)),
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

/// A long decimal in `text` that has just the digits that a spreadsheet or JavaScript keeps.
pub fn rounded(text: &str) -> Option<f64> {
    decimals(text).find_map(|(digits, value)| {
        let float = value as f64;
        let is_short = digits.len() > 16
            && (digits.trim_end_matches('0').len() <= 15
                || digits.ends_with('0') && float as u64 != value && float.to_string() == digits);
        is_short.then_some(float)
    })
}

/// The digits and the magnitude of each decimal integer in an expression.
fn decimals(text: &str) -> impl Iterator<Item = (&str, u64)> {
    text.split(['|', '<', '(', ')', '~']).filter_map(|token| {
        let unsigned = token.trim().trim_start_matches(['+', '-', '\u{2212}']);
        let digits = unsigned.trim_end_matches(SUFFIXES);
        Some((digits, digits.parse().ok()?))
    })
}

fn evaluate(text: &str, bits: u32) -> Result<i128> {
    // The forms that fill large files skip the parser.
    let plain = match text.strip_prefix("0x") {
        Some(digits) if !digits.starts_with('+') => u64::from_str_radix(digits, 16).map(i128::from),
        _ => text.parse::<i64>().map(i128::from),
    };
    let value = plain.or_else(|_| match text.contains(['|', '<', '~', '(']) {
        true => union(text, bits, 0),
        false => literal(text.trim()),
    });
    value.map_err(|reason| anyhow!("{} {reason}", shown(text)))
}

/// Reads `|`, `<<`, `~` and brackets, which bind as in C.
fn union(text: &str, bits: u32, depth: usize) -> Result<i128> {
    let operand = |text| operand(text, bits, depth);
    split_outside_brackets(text, '|').try_fold(0, |union, term| {
        let (value, bit) = match Vec::from_iter(split_outside_brackets(term, '<'))[..] {
            [value] => (operand(value)?, 0),
            [value, "", bit] => (operand(value)?, operand(bit)?),
            _ => bail!(NOT_A_NUMBER),
        };
        let last = bits.max(1) - 1;
        if !(0..=last.into()).contains(&bit) {
            bail!("names bit {bit}, but the {bits} bits are 0 to {last}");
        }
        Ok(union | value.checked_mul(1 << bit).context(TOO_WIDE)?)
    })
}

fn split_outside_brackets(text: &str, operator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i64::from(c == '(') - i64::from(c == ')');
        depth == 0 && c == operator
    })
}

fn operand(text: &str, bits: u32, depth: usize) -> Result<i128> {
    let (text, fits) = (text.trim(), depth <= MAX_DEPTH);
    ensure!(fits, "is nested deeper than the limit of {MAX_DEPTH}");
    match (text.split_at_checked(1), text.ends_with(')')) {
        (Some(("~", rest)), _) => Ok(!operand(rest, bits, depth + 1)?),
        (Some(("(", rest)), true) if rest.contains(['|', '<', '~', '-']) => {
            union(&rest[..rest.len() - 1], bits, depth + 1)
        }
        _ => literal(text),
    }
}

fn literal(token: &str) -> Result<i128> {
    let (sign, unsigned) = match token.strip_prefix(['-', '\u{2212}']) {
        Some(unsigned) => (-1, unsigned),
        None => (1, token.strip_prefix('+').unwrap_or(token)),
    };
    let unsigned = unsigned.trim_end_matches(SUFFIXES);
    let magnitude = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => integer(digits, 16)?,
        Some(("0b" | "0B", digits)) => integer(digits, 2)?,
        _ if unsigned.contains(['.', ',', 'e', 'E']) => whole_float(unsigned)?,
        _ => integer(unsigned, 10)?,
    };
    Ok(sign * i128::from(magnitude))
}

fn integer(digits: &str, radix: u32) -> Result<u64> {
    let (kept, is_digit) = (digits.replace('_', ""), |c: char| c.is_digit(radix));
    let is_sound = digits.starts_with(is_digit) && kept.chars().all(is_digit);
    ensure!(is_sound, NOT_A_NUMBER);
    u64::from_str_radix(&kept, radix).ok().context(TOO_WIDE)
}

/// Reads `8.0`, `8,0` or `8.000e+00`, if the text shows that no digit was lost.
fn whole_float(text: &str) -> Result<u64> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (units, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let mut digits = [units, fraction].concat();
    let is_sound = !units.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let (true, Ok(exponent)) = (is_sound, exponent.parse::<i16>()) else {
        bail!(NOT_A_NUMBER);
    };
    let is_clear = mantissa != text || fraction.len() != 3 || units.len() > 3 || units == "0";
    ensure!(is_clear, AMBIGUOUS);

    let point = units.len().saturating_add_signed(exponent.into());
    if point > digits.len() {
        // R writes 100000 as 1e+05. Anything longer that needs zeros added has lost digits.
        ensure!(digits.len() == 1 && exponent <= 6, ROUNDED);
        digits += &"0".repeat(point - 1);
    }
    let (whole, fraction) = digits.split_at(point);
    let is_whole = fraction.bytes().all(|digit| digit == b'0');
    ensure!(is_whole, "is not a whole number");
    let value = if whole.is_empty() { "0" } else { whole }.parse().ok();
    value.filter(|&value| value < FLOAT_LIMIT).context(ROUNDED)
}
