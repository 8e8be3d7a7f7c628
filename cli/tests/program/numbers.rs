//! The ways to write a number.

use crate::filter;

/// The mask that the program reads from `text`, found by testing it against each single bit.
fn mask_read_from(text: &str) -> u64 {
    let bits: String = (0..64)
        .map(|bit| format!("{};-1\n", 1_u64 << bit))
        .collect();
    let pairs: String = (0..64).map(|bit| format!("{bit},64\n")).collect();
    let run = filter(
        format!("category;mask\n{bits}1;{text}\n"),
        pairs,
        "--emit indices",
    );
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout
        .lines()
        .map(|bit| 1 << bit.parse::<u32>().unwrap())
        .sum()
}

#[test]
fn every_form_is_read_exactly() {
    for (text, value) in [
        ("6", 6),
        ("+6", 6),
        ("0006", 6),
        ("0x0016", 0x16),
        ("0XFFFF_ffffULL", 0xffff_ffff),
        ("0x1e3", 0x1e3),
        ("0b110", 6),
        ("-1", u64::MAX),
        ("\u{2212}2", !1),
        ("-2147483648", !0x7fff_ffff),
        ("-9223372036854775808", 1 << 63),
        ("18446744073709551614", !1),
        ("9007199254740993", (1 << 53) + 1),
        ("ALL", u64::MAX),
        ("1<<2", 4),
        ("1 << 63", 1 << 63),
        ("0x2|0x4", 6),
        ("1<<3 | (1 << 5)|1", 0b10_1001),
        ("~(1<<2)", !4),
        ("-8.0", !7),
        ("8,0", 8),
        ("0.000", 0),
        ("6.553500000000000000e+04", 65535),
        ("4.294967295000000000e+09", 0xffff_ffff),
        ("-1.000000000000000000e+00", u64::MAX),
        ("1e+05", 100_000),
    ] {
        assert_eq!(mask_read_from(text), value, "{text}");
    }
}

#[test]
fn a_doubtful_number_is_an_error_that_shows_it() {
    for (text, cause) in [
        ("0x1FFFFFFFFFFFFFFFF", "does not fit 64 bits"),
        ("18446744073709551616", "does not fit 64 bits"),
        ("-9223372036854775809", "does not fit 64 bits"),
        ("2<<63", "does not fit 64 bits"),
        ("1.84467E+19", "may have been rounded"),
        ("4.29497E+09", "may have been rounded"),
        ("6.55E+04", "may have been rounded"),
        ("9.223372036854775808e+18", "may have been rounded"),
        ("9223372036854780000", "may have been rounded"),
        ("9223372036854776000", "may have been rounded"),
        ("1.5", "is not a whole number"),
        ("1e-9", "is not a whole number"),
        ("1.000", "may hold a decimal point or a thousands separator"),
        (
            "65,535",
            "may hold a decimal point or a thousands separator",
        ),
        ("0010", "could be decimal, hex or binary"),
        ("0010|4", "could be decimal, hex or binary"),
        ("0010u", "could be decimal, hex or binary"),
        ("9223372036854776000n", "may have been rounded"),
        ("(8)", "is not a number"),
        ("~~~~~~~~~~~~~~~~~1", "is nested deeper"),
        ("65 535", "is not a number"),
        ("ff", "is not a number"),
        ("0x", "is not a number"),
        ("1|", "is not a number"),
        ("NaN", "is not a number"),
    ] {
        let message = format!("filters: line 2 (shape 0): mask: `{text}` {cause}");
        filter(format!("category;mask\n1;{text}\n"), "", "").fails(&[&message]);
    }
}

#[test]
fn a_long_number_that_ends_in_zeros_gets_a_warning() {
    // The second is bits 62 and 63, as JavaScript prints them.
    for mask in ["1234567890123450000", "13835058055282164000"] {
        filter(format!("mask\n{mask}\n"), "", "")
            .prints("")
            .says(&["warning: filters: line 2", "had rounded it"]);
    }
    filter("mask\n13835058055282163712\n", "0,0\n", "").has_no_warning();
}

#[test]
fn ids_keep_all_their_64_bits() {
    let filters = "group\n-9223372036854775808\n-9223372036854775807\n-9223372036854775808\n";
    filter(filters, "0,1\n0,2\n", "").prints("0,1\n");
    filter("body\n9223372036854775808\n", "", "")
        .fails(&["body: `9223372036854775808` does not fit"]);
}
